FROM python:3.11-slim

WORKDIR /opt/trotter
COPY requirements.txt ./
RUN python3 -m venv venv && venv/bin/pip install -q --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
RUN venv/bin/pip install -q --no-cache-dir --no-deps . && install -d -m 700 -o 10001 -g 10001 /data

# The database, the solved tables and a token that was typed in are all kept here.
VOLUME /data
WORKDIR /data
ENV HOME=/data
USER 10001:10001
ENTRYPOINT ["/opt/trotter/venv/bin/trotter"]
