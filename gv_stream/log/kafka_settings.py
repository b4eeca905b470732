"""How to reach Kafka, in the words of each client that the arena uses."""

import ssl
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, SecretStr


class KafkaSettings(BaseModel):
    servers: str  # host:port, separated by commas
    prefix: str = "gv"
    tls: bool = False
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"
    username: str | None = None
    password: SecretStr = SecretStr("")
    timeout_seconds: float = 15

    @property
    def uses_tls(self) -> bool:
        return self.tls or bool(self.ca_file or self.cert_file)

    @property
    def protocol(self) -> str:
        return ("SASL_" if self.username else "") + ("SSL" if self.uses_tls else "PLAINTEXT")

    def ssl_context(self) -> ssl.SSLContext | None:
        if not self.uses_tls:
            return None
        context = ssl.create_default_context(cafile=self.ca_file)
        if self.cert_file:
            context.load_cert_chain(self.cert_file, self.key_file)
        return context

    def for_kafka_python(self) -> dict[str, Any]:
        settings = {
            "bootstrap_servers": [server.strip() for server in self.servers.split(",")],
            "bootstrap_timeout_ms": int(self.timeout_seconds * 1000),
            "reconnect_backoff_max_ms": 1000,
            "security_protocol": self.protocol,
            "ssl_context": self.ssl_context(),
        }
        if self.username:
            settings["sasl_mechanism"] = self.sasl_mechanism
            settings["sasl_plain_username"] = self.username
            settings["sasl_plain_password"] = self.password.get_secret_value()
        return settings

    def for_librdkafka(self) -> dict[str, Any]:
        files = {"ca": self.ca_file, "certificate": self.cert_file, "key": self.key_file}
        settings: dict[str, Any] = {f"ssl.{name}.location": str(path) for name, path in files.items() if path}
        if self.username:
            settings["sasl.mechanism"] = self.sasl_mechanism
            settings["sasl.username"] = self.username
            settings["sasl.password"] = self.password.get_secret_value()
        return settings | {
            "bootstrap.servers": self.servers,
            "security.protocol": self.protocol,
            "reconnect.backoff.max.ms": 1000,
            "log_level": 0,  # it would print every failed connection; `Unavailable` says it once
        }
