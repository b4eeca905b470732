"""The TLS and SASL settings and the documented ACLs, on a broker that enforces them."""

import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from kafka import KafkaAdminClient, KafkaProducer
from kafka.admin import ACL, ACLOperation, ACLPermissionType, ResourcePattern, ResourceType
from kafka.errors import AuthorizationError

from gv_stream.arena.envelope import draft_of
from gv_stream.feeds.record_files import write_records
from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.records.signing import Signer
from ops.throwaway import Kafka
from tests.arena.helpers import small_season, unstamped
from tests.conftest import eventually, gv_process, required, run_gv


def write_certificate(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=broker")
    today = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, today - timedelta(1), today + timedelta(1)
    )
    builder = builder.add_extension(
        x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
    )
    pem = serialization.Encoding.PEM
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(pem)
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "ca.pem").write_bytes(certificate)
    (folder / "broker.pem").write_bytes(private + certificate)


@pytest.fixture(scope="module")
def broker():
    broker = Kafka()
    write_certificate(broker.folder)
    users = 'username="operator" password="one" user_operator="one" user_provider="two"'
    broker.settings |= {
        "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,CLIENTS:SASL_SSL",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "listener.name.clients.plain.sasl.jaas.config": (
            f"org.apache.kafka.common.security.plain.PlainLoginModule required {users};"
        ),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": broker.folder / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": broker.folder / "ca.pem",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:operator;User:ANONYMOUS",  # the second is the controller's own listener
    }
    with required(), broker:
        yield broker


def login(broker, username, password):
    fields = {
        "ca_file": broker.folder / "ca.pem",
        "sasl_mechanism": "PLAIN",
        "username": username,
        "password": password,
    }
    variables = {f"GV_KAFKA_{name.upper()}": value for name, value in fields.items()} | {
        "GV_KAFKA": broker.address
    }
    return KafkaSettings(servers=broker.address, **fields).for_kafka_python(), variables


def test_a_provider_may_write_deliveries_and_nothing_else_and_a_worker_scores_them(broker, redis, tmp_path):
    operator, variables = login(broker, "operator", "one")
    variables |= {"GV_DATA": tmp_path, "GV_REDIS": redis.address}
    write_records(
        tmp_path / "football.jsonl", [record for record in small_season() if record.type != "ratings"]
    )
    assert run_gv("topics", **variables).returncode == 0
    assert run_gv("load", tmp_path / "football.jsonl", **variables).returncode == 0
    signer = Signer.from_secret(run_gv("participant", "add", "oracle", **variables).stdout)
    with KafkaAdminClient(**operator) as admin:
        topics = (ResourcePattern(ResourceType.TOPIC, f"gv.{name}.v1") for name in ("ratings", "elements"))
        admin.create_acls(
            [ACL("User:provider", "*", ACLOperation.WRITE, ACLPermissionType.ALLOW, t) for t in topics]
        )

    provider, as_provider = login(broker, "provider", "two")
    ratings = next(record for record in small_season() if getattr(record, "participant", "") == "oracle")
    draft = draft_of(unstamped(ratings), signer, delivery_id="1")
    with closing(KafkaProducer(**provider, max_block_ms=10_000)) as producer:
        producer.send("gv.ratings.v1", draft.value, draft.key, list(draft.headers)).get(30)
        with pytest.raises(AuthorizationError):
            producer.send("gv.control.v1", b"{}").get(30)
    assert run_gv("refusals", **variables | as_provider).returncode != 0

    with subprocess.Popen(**gv_process("worker", **variables)) as worker:
        try:
            eventually(lambda: '"participant": "oracle"' in run_gv("board", "--json", **variables).stdout)
        finally:
            worker.kill()


def test_a_wrong_password_gets_a_message_that_does_not_show_it(broker):
    done = run_gv("topics", GV_KAFKA_TIMEOUT_SECONDS=2, **login(broker, "operator", "hunter2")[1])
    assert (done.returncode, "TLS and SASL settings" in done.stderr) == (75, True)
    assert "hunter2" not in done.stderr
