# A whole arena on one machine. Kafka and Redis have no passwords here, so only the web port is published.
name: gv-stream

x-arena: &arena
  build: .
  restart: unless-stopped
  init: true
  environment:
    GV_KAFKA: kafka:9092
    GV_REDIS: redis://redis:6379
  volumes:
    - arena:/data
  depends_on:
    topics: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 30s

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_MS: -1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "localhost:9092"]

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]  # the workers rebuild all that it holds
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, ping]

  topics:
    <<: *arena
    command: [topics]
    restart: on-failure
    depends_on:
      kafka: { condition: service_healthy }

  worker:
    <<: *arena
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9400"]
    deploy:
      replicas: 2
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9400/metrics')"]

  web:
    <<: *arena
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]

volumes:
  kafka:  # the log: the only thing that cannot be rebuilt
  arena:  # the operator's key
