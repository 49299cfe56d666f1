# Put the variables in a .env file beside this one. Then:
#   docker compose run --rm indexwhen run    # The baseline, once.
#   docker compose up -d
services:
  indexwhen:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    command: [serve, --listen, "0.0.0.0:8787", --every, 6h, --expect-state]
    environment:
      INDEXWHEN_URL: ${INDEXWHEN_URL:?the site's address}
      INDEXWHEN_KEY: ${INDEXWHEN_KEY:?the site's IndexNow key}
      INDEXWHEN_WEBHOOK_SECRET: ${INDEXWHEN_WEBHOOK_SECRET:-}
      INDEXWHEN_NOTIFY: ${INDEXWHEN_NOTIFY:-}
      INDEXWHEN_HEARTBEAT: ${INDEXWHEN_HEARTBEAT:-}
    ports: ["127.0.0.1:8787:8787"]
    volumes: ["state:/state"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8787/healthz')"]
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  state:
