# Adds PostgreSQL: docker compose -f compose.yaml -f compose.postgres.yaml up -d
services:
  trotter:
    environment:
      DATABASE_URL: postgres://trotter@postgres/trotter
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a line POSTGRES_PASSWORD=... in .env}
    depends_on:
      postgres:
        condition: service_healthy

  postgres: # with no port published, only the bot can reach it
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: trotter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a line POSTGRES_PASSWORD=... in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, trotter]
      interval: 5s
      retries: 12
    logging:
      driver: local

volumes:
  postgres:
