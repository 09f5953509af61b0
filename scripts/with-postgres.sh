#!/bin/sh
# Runs a command with STEWARD_TEST_POSTGRES set to a scratch PostgreSQL on loopback, which is removed afterwards.
# Usage: scripts/with-postgres.sh npm test
set -eu

[ $# -gt 0 ] || { echo "Usage: $0 COMMAND [ARGUMENT...]" >&2; exit 2; }
bin=$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | sort -V | tail -n 1)
[ -n "$bin" ] || bin=$(pg_config --bindir 2>/dev/null || true)
[ -x "$bin/initdb" ] || { echo "PostgreSQL's server is not installed. On Debian: apt-get install postgresql" >&2; exit 2; }

folder=$(mktemp -d /tmp/steward-postgres.XXXXXX)
# The server refuses to run as root.
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  as_owner() { (cd "$folder" && runuser -u postgres -- "$@"); }
else
  as_owner() { "$@"; }
fi

clean_up() {
  as_owner "$bin/pg_ctl" stop --pgdata "$folder/data" --mode immediate >/dev/null 2>&1 || true
  rm -rf "$folder"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(`${s.address().port}`)))')
password=$(node -p 'crypto.randomUUID()')
echo "$password" >"$folder/password"
as_owner "$bin/initdb" --pgdata "$folder/data" --username steward --pwfile "$folder/password" --auth scram-sha-256 \
  --encoding UTF8 --locale C --no-sync >/dev/null
as_owner "$bin/pg_ctl" start --pgdata "$folder/data" --log "$folder/log" --wait \
  -o "-h 127.0.0.1 -p $port -k $folder -c max_connections=200" >/dev/null || { cat "$folder/log" >&2; exit 1; }

STEWARD_TEST_POSTGRES="postgres://steward:$password@127.0.0.1:$port/postgres" "$@"
