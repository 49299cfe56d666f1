# Put INDEXWHEN_URL, INDEXWHEN_KEY, INDEXWHEN_WEBHOOK_SECRET and any others in a .env file beside this one. Then:
#   docker compose run --rm indexwhen run    # The baseline, once.
#   docker compose up -d
services:
  indexwhen:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    command: [serve, --listen, "0.0.0.0:8787", --expect-state]
    # Every setting is passed on, from .env or the shell, but for the state folder and the two flags above.
    environment:
      - INDEXWHEN_URL=${INDEXWHEN_URL:?the site's address}
      - INDEXWHEN_KEY=${INDEXWHEN_KEY:?the site's IndexNow key}
      - INDEXWHEN_EVERY=${INDEXWHEN_EVERY-6h}
      - INDEXWHEN_AUTH
      - INDEXWHEN_BRANCH
      - INDEXWHEN_CHROMIUM
      - INDEXWHEN_CONCURRENCY
      - INDEXWHEN_CONFIG
      - INDEXWHEN_CONSOLE_PASSWORD
      - INDEXWHEN_CONSOLE_URL
      - INDEXWHEN_CONTENT
      - INDEXWHEN_DEPLOY
      - INDEXWHEN_DRY_RUN
      - INDEXWHEN_ENDPOINT
      - INDEXWHEN_ENVIRONMENT
      - INDEXWHEN_EXCLUDE
      - INDEXWHEN_FOLLOW_LINKS
      - INDEXWHEN_FULL
      - INDEXWHEN_GOOGLE_ENDPOINT
      - INDEXWHEN_GOOGLE_KEY
      - INDEXWHEN_HEADER
      - INDEXWHEN_HEARTBEAT
      - INDEXWHEN_HOLD
      - INDEXWHEN_HOLD_MAX
      - INDEXWHEN_HOLD_MIN
      - INDEXWHEN_HOLD_SHARE
      - INDEXWHEN_IGNORE
      - INDEXWHEN_INCLUDE
      - INDEXWHEN_JSON
      - INDEXWHEN_KEY_LOCATION
      - INDEXWHEN_KEY_PAGES
      - INDEXWHEN_MAX_TIME
      - INDEXWHEN_NOTIFY
      - INDEXWHEN_ON_CHANGE
      - INDEXWHEN_ON_CHANGE_SECRET
      - INDEXWHEN_ONLY
      - INDEXWHEN_PROJECT
      - INDEXWHEN_QUIET
      - INDEXWHEN_RECHECK_AFTER
      - INDEXWHEN_RESEND_AFTER
      - INDEXWHEN_SEND_ON
      - INDEXWHEN_SETTLE
      - INDEXWHEN_SWEEP
      - INDEXWHEN_TIMEZONE
      - INDEXWHEN_TIMEOUT
      - INDEXWHEN_WEBHOOK_SECRET
      - INDEXWHEN_WORKFLOW
      - HTTP_PROXY
      - HTTPS_PROXY
      - NO_PROXY
      - SSL_CERT_FILE
    ports: ["127.0.0.1:8787:8787"]
    volumes: ["state:/state"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8787/healthz')"]
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  state:
