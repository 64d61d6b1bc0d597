services:
  palace:
    build: .
    restart: unless-stopped
    stop_grace_period: 20s
    environment:
      PALACE_URL: ${PALACE_URL:-http://localhost:8750}
      PALACE_DATABASE_URL: postgresql://palace:${POSTGRES_PASSWORD:?Set it in .env}@database/palace
    ports: ["127.0.0.1:8750:8750"]
    volumes: ["palace:/data"]
    depends_on:
      database: {condition: service_healthy}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: palace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "palace"]
      interval: 5s

volumes:
  palace:
  database:
