#!/usr/bin/env bash
# Runs a command with a PostgreSQL and a MariaDB server on loopback, for the tests of exported SQL.
# Their data is in a temporary folder, and both are stopped afterwards.
set -euo pipefail

work=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}
BOOLLEARN_POSTGRES_PORT=$(free_port)
BOOLLEARN_MARIADB_PORT=$(free_port)
export BOOLLEARN_POSTGRES_PORT BOOLLEARN_MARIADB_PORT

# Neither server runs as root.
as_owner=(env -C "$work")
if ((EUID == 0)); then
    chown nobody "$work"
    as_owner+=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi
PATH=$PATH:/usr/sbin:$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)

"${as_owner[@]}" initdb --pgdata postgres --username postgres --auth trust \
    --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null
"${as_owner[@]}" postgres -D postgres -h 127.0.0.1 -p "$BOOLLEARN_POSTGRES_PORT" -k "$work" -F \
    >"$work/postgres.log" 2>&1 &
servers+=($!)

"${as_owner[@]}" mariadb-install-db --no-defaults --datadir="$work/mariadb" \
    --auth-root-authentication-method=normal >/dev/null
"${as_owner[@]}" mariadbd --no-defaults --datadir="$work/mariadb" --socket="$work/mariadb.sock" \
    --bind-address=127.0.0.1 --port="$BOOLLEARN_MARIADB_PORT" --character-set-server=utf8mb4 \
    >"$work/mariadb.log" 2>&1 &
servers+=($!)

for _ in {1..100}; do
    if pg_isready --quiet --host 127.0.0.1 --port "$BOOLLEARN_POSTGRES_PORT" &&
        mariadb-admin --no-defaults --socket="$work/mariadb.sock" --user root ping &>/dev/null; then
        "$@"
        exit
    fi
    sleep 0.3
done
cat "$work"/*.log >&2
exit 1
