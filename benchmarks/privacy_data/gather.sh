#!/bin/bash
# Builds the databases that benchmarks/privacy.py scores:
#
#     bash benchmarks/privacy_data/gather.sh FOLDER SPIDER
#
# SPIDER holds Spider's databases, as NAME.sqlite. It needs Debian 12 with its source packages, uv,
# npm, and Python 2.7's pip as `pip2`. Some applications draw their sample rows at random.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1/work"
databases_from() { sed -n "/^\[$1]/,\$s/^\[\(.*\)]$/\1/p" "$here/$2.txt"; }
for name in $(databases_from behavior_monitoring set_aside) $(databases_from apartment_rentals third); do
    cp "$2/$name.sqlite" "$1"
done
cd "$1/work"
out=$PWD/..

environment() { uv venv -q "$1" --python 3.11 && uv pip install -q --python "$@"; }
environment tools pip pyyaml openpyxl sqlglot
load() { tools/bin/python "$here/fixtures.py" "$1" "$out/$2.sqlite" "${@:3}"; }

# The rows that applications ship for their own tests and demos.
uv pip install -q --python tools --no-deps --only-binary :all: --target wheels \
    evap wger tendenci reviewboard karaage
tools/bin/pip download -q --no-deps --no-binary rdmo rdmo==2.5.2
pip2 download -q --no-deps satchmo==0.9.2
pip2 download -q --no-deps bika.health==3.1.8
apt-get source -qq --download-only redmine firebird3.0 glewlwyd open-build-service
apt-get download -qq gnumed-server && dpkg-deb -x gnumed-server*.deb gnumed
for archive in *.tar.gz *.orig.tar.xz; do tar xf "$archive"; done
load django evap wheels/evap/development/fixtures/test_data.json
load django wger wheels/wger/*/fixtures/test*.json
load django tendenci $(find wheels/tendenci/apps -name 'tendenci_default_*.json')
load django reviewboard $(find wheels/reviewboard -path '*fixtures/*.json')
load django karaage wheels/karaage/fixtures/test_karaage.json
load django rdmo rdmo-*/testing/fixtures/*.json
load django satchmo Satchmo-*/satchmo/apps/satchmo_store/shop/fixtures/{sample-store-data,products}.yaml
load workbook bika bika.health-*/bika/health/setupdata/test/test.xlsx
load rails redmine redmine-*/test/fixtures/*.yml
load rails obs open-build-service*/src/api/test/fixtures/*.yml
load inserts gnumed gnumed/var/lib/gnumed/server/sql/test-data/*.sql
load inserts firebird "$(find . -name empdml.sql -print -quit)"
load inserts glewlwyd "$(find . -name glewlwyd-test.sql -print -quit)"
npm install --silent --prefix . data-generator-retail@5.15.4
node -p "g = require('data-generator-retail'); JSON.stringify((g.default || g)())" >retail.json
load plain retail retail.json

# Applications that fill their own database.
environment byro byro==2023.1.0 faker 'setuptools<80'
printf '[database]\nengine=sqlite3\nname=%s\n' "$out/byro.sqlite" >byro.cfg
for command in migrate make_testdata; do
    BYRO_CONFIG_FILE=byro.cfg BYRO_DATA_DIR=$PWD/byro_data byro/bin/python -m byro $command
done

environment coati coati-payroll
coati/bin/python - "$out/coati.sqlite" <<'PYTHON'
import sys
from coati_payroll import create_app, demo_data, ensure_database_initialized, initial_data

app = create_app({"SQLALCHEMY_DATABASE_URI": f"sqlite:///{sys.argv[1]}", "SECRET_KEY": "-"})
with app.app_context():
    ensure_database_initialized(app)
    initial_data.load_initial_data()
    demo_data.load_demo_data()
PYTHON

environment coldfront coldfront
for command in initial_setup load_test_data; do
    DEBUG=True SECRET_KEY=- DB_URL=sqlite:///$out/coldfront.sqlite coldfront/bin/coldfront $command <<<yes
done

environment juntagrico juntagrico==2.0.10 faker
cat >garden.py <<PYTHON
SECRET_KEY, SITE_ID, USE_TZ = "-", 1, True
INSTALLED_APPS = [
    "juntagrico.apps.JuntagricoAdminConfig",
    *(f"django.contrib.{app}" for app in "auth contenttypes sessions sites messages".split()),
    *"juntagrico polymorphic import_export impersonate djrichtextfield".split(),
]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "$out/juntagrico.sqlite"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
MIGRATION_MODULES = dict.fromkeys("admin auth contenttypes sessions sites juntagrico impersonate".split())
PYTHON
for command in "migrate --run-syncdb" generate_testdata_advanced; do
    juntagrico/bin/python -m django $command --settings garden --skip-checks
done

environment lino lino{,-xl,-react}==25.7.3 lino-{book,avanti}==25.7.0 'django<5.3' 'sphinx>=7,<8.2' \
    'setuptools<80' num2words openpyxl pyyaml
cd lino/lib/python3.11/site-packages/lino_book/projects/avanti1
"$out/work/lino/bin/python" manage.py prep --noinput
find . -name '*.db' -exec cp {} "$out/avanti1.sqlite" \;
