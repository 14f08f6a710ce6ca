# The whole stack on one machine, for trying it:  docker compose -f deploy/compose.yaml up --build
#   the worker's page http://127.0.0.1:9464    Grafana http://127.0.0.1:3000
#   Prometheus        http://127.0.0.1:9090    Kafka   127.0.0.1:9092
# Nothing here has a login, so every port is published on loopback only.
name: tingfeng

x-tingfeng: &tingfeng
  build:
    context: ..
    dockerfile: deploy/docker/Dockerfile
  environment:
    KAFKA_BOOTSTRAP_SERVERS: kafka:19092
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: on-failure
  depends_on:
    topics:
      condition: service_completed_successfully

services:
  kafka:
    image: apache/kafka:4.1.1
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 10s
      timeout: 20s
      retries: 12

  topics:
    <<: *tingfeng
    command: [topics, /etc/tingfeng/config.toml]
    healthcheck:
      disable: true
    depends_on:
      kafka:
        condition: service_healthy
    volumes:
      - ./dashboards.toml:/etc/tingfeng/config.toml:ro

  worker:
    <<: *tingfeng
    ports: ["127.0.0.1:9464:9464"]
    volumes:
      - ./dashboards.toml:/etc/tingfeng/config.toml:ro
    stop_grace_period: 30s

  traffic:
    <<: *tingfeng
    init: true
    entrypoint: [sh, /traffic.sh, /etc/tingfeng/config.toml, /samples]
    healthcheck:
      disable: true
    volumes:
      - ./dashboards.toml:/etc/tingfeng/config.toml:ro
      - ./docker/traffic.sh:/traffic.sh:ro
      - ../src/tingfeng/cli/demo/samples:/samples:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - ./docker/targets.yml:/etc/prometheus/targets.yml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      # Anyone on this machine may look, and there is no account whose password could be guessed.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/operator.json
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
