name: emplite

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, unlike the default

services:
  emplite:
    <<: *hardened
    build: .
    init: true # process 1 would ignore a SIGTERM that comes while Python starts
    tmpfs: [/tmp] # several workers share their metrics there
    environment:
      # Passed on only when they are set.
      EMPLITE_API_KEY:
      EMPLITE_CORS_ORIGINS:
    stop_grace_period: 20s
    deploy:
      replicas: 2
      resources:
        limits:
          memory: 384M

  gateway:
    <<: *hardened
    image: nginxinc/nginx-unprivileged:1.28-alpine
    ports: ["${BIND_ADDRESS:-127.0.0.1}:8000:8080"]
    tmpfs: [/tmp]
    volumes:
      - ./deploy/nginx/compose.conf:/etc/nginx/conf.d/default.conf:ro
      - ./deploy/nginx/proxy.conf:/etc/nginx/proxy.conf:ro
    depends_on:
      emplite:
        condition: service_healthy

  prometheus:
    <<: *hardened
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *hardened
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    tmpfs: [/tmp]
    environment:
      # Anyone on this machine may look. No account exists, so there is no password to leave open.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/emplite.json
      # Nothing is fetched from grafana.com, or reported to it.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_PLUGINS_PLUGIN_ADMIN_ENABLED: "false"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]

volumes:
  prometheus:
  grafana:
