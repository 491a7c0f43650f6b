# Trotter with SQLite. docs/hosting.md has the steps.
services:
  trotter:
    build: .
    restart: unless-stopped
    environment: # from the .env beside this file, if there is one
      DISCORD_TOKEN: ${DISCORD_TOKEN:-}
      DATABASE_URL: ${DATABASE_URL:-}
      BACKUP_DAYS: ${BACKUP_DAYS:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
      COMPUTER_DELAY: ${COMPUTER_DELAY:-}
    volumes:
      - data:/data
    logging:
      driver: local # it rotates, so the log cannot fill the disk

volumes:
  data:
