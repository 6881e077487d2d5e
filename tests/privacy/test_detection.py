import pytest

from thoth_pipeline.model.profile import ColumnStatistics, ValueCount
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection.columns import Verdict
from thoth_pipeline.privacy.detection.identifying import personal_by_name
from thoth_pipeline.privacy.verdicts import apply_privacy, judge
from thoth_pipeline.scanning.pipeline import scan_connection

BY_NAME = {
    "email": "t.email t.E_Mail t.customeremail t.indirizzo_email t.pec t.eml",
    "phone": "t.phone2 t.HomePhone t.num_telefono t.cellulare t.fax t.phn_nmbr",
    "national_id": "t.tax_code t.codice_fiscale t.CODFISC t.p_iva t.ssn t.passport_no t.tax_id",
    "bank_account": "t.iban t.bank_account_number t.conto_corrente",
    "card": "t.card_number t.numeroCarta t.credit_card",
    "birth_date": "t.dob t.DateOfBirth t.data_di_nascita t.dt_nasc t.birth_year",
    "secret": "t.password_hash t.api_key t.refresh_token t.pwd t.pin",
    "address": "t.street t.ship_address t.indirizzo t.via addresses.line_1",
    "name": """t.first_name t.cognome t.custlastname t.frst_nm customers.name dim_employee.full_name
        clienti.nome orders.customer_name ordini.nome_cliente customer.c_name people.Name
        anagrafica_clienti.nome employees.emp_name""",
    None: """products.name categories.name prodotti.nome comuni.nome tipi_cliente.nome t.name
        customers.company_name customers.city clienti.citta user_groups.name customer_orders.name
        users.file_name employees.department_name t.address_id t.email_status t.phone_type
        t.is_email_verified t.birth_country t.comune_nascita t.token_count t.headphone t.strt_dt
        t.shipped_via t.hotel t.zip t.card_type t.status t.mailbox_size t.tax_rate""",
}
BY_VALUE = [
    ("email", ["ada@shop.invalid", "n/a", "Zoë <zoe@shop.invalid>"]),
    ("phone", ["+39 333 1234567", "+39 02 12345678"]),
    ("phone", ["(206) 555-0157", "206-555-0182"]),
    ("phone", ["3331234567", "3479876543"]),
    ("national_id", ["RSSMRA85T10A562S", "bnclra90a41h501x"]),
    ("national_id", ["078-05-1120"]),
    ("national_id", ["12345678903", "00000000018"]),
    ("bank_account", ["IT60X0542811101000000123456", "GB82 WEST 1234 5698 7654 32"]),
    ("card", ["4111111111111111", "5555555555554444"]),
    ("card", ["4111 1111 1111 1111"]),
    ("secret", ["$2b$12$" + "abcdefgh" * 6]),
    ("secret", ["postgresql://app:hunter2@db/app"]),
    ("address", ["Via Giuseppe Verdi, 12", "Piazza del Duomo 1"]),
    ("address", ["221B Baker Street", "12 Old Mill Rd."]),
    ("ip_address", ["192.0.2.17"]),
    ("ip_address", ["2001:db8::8a2e:370:7334", "00:1A:2B:3C:4D:5E"]),
    ("vehicle", ["1HGCM82633A004352", "WVWZZZ1JZXW000001"]),
    ("vehicle", ["FG482KL", "AB-123-CD", "BD51 SMR"]),
    (None, ["TXN20240101000123", "SKU123AB", "AB12345"]),
    ("login", ["CORP\\qzed", "CORP\\xk12"]),
    ("login", ["uid=qzed,ou=people,dc=corp"]),
    ("login", ["mrossi", "jsmith2", "anna_k", "qzed"]),
    (None, ["backlog", "in_review", "smithing", "remark"]),
    (None, ["10.112.0.0/17", "12:30:45", "std::vector"]),
    ("name", ["Mario Rossi", "BIANCHI GIULIA", "Xiadani Quispe"]),
    ("name", ["Smith, John", "Nicolò Ferri"]),
    ("religion", ["Roman Catholic", "None", "Muslim", "Other"]),
    ("ethnicity", ["White", "Black", "Hispanic or Latino", "Pacific Islander"]),
    ("health", ["Diabete di tipo 2", "Ipertensione", "Frattura"]),
    (None, ["White", "Black", "Red"]),
    (None, ["Milano", "San Giovanni Rotondo", "Reggio Emilia", "New York", "Santa Maria", "Bari"]),
    (None, ["Espresso Machine", "Blue Kettle", "Olio di oliva 500 ml", "2 Way Radio Set"]),
    (None, ["in_transit", "Spedito", "Carta di credito", "Via aerea", "Corso di inglese 2"]),
    (None, ["2024-01-05", "2024-01-05 09:00:00", "05/01/2024", "2024-01-05T09:00:00+01:00"]),
    (None, ["SO-2024-000123", "978-3-16-148410-0", "1.2.3.4", "94103-1234", "IT0003128367"]),
    (None, ["268af621-76d7-4c78-9441-144fd139821a", "8001234567897", "1700000000"]),
    (None, ["English" + " " * 200, "Italian" + " " * 200]),
]
SENSITIVE = {
    "salary": """t.salary t.AnnualSalary t.basesalary t.hourly_wage t.salary_band t.stipendio_lordo
        t.Jahresgehalt t.salaire_net t.sueldo dim_customer.YearlyIncome employees.bonus
        emp.sal employees.commission_pct payroll.net_pay loans.applicant_income clienti.reddito
        salaries.amount stipendi.importo dipendenti.RAL t.salary_per_year t.salary_after_tax
        products.manager_salary customers.income employees.pay_amount""",
    "health": """t.diagnosis t.diagnosis_code t.icd10 t.blood_type t.gruppo_sanguigno t.hiv_status
        t.is_pregnant t.patologia t.Krankheit patients.condition pazienti.terapia diagnoses.code
        dim_patient.diagnosis clinical_events.treatment patient_allergy_types.allergy
        employees.health_status customers.diagnosis users.smoking t.patient_condition
        vehicles.driver_disability prescription_items.medication customer_medical.condition""",
    "religion": "t.religion t.religione t.religious_affiliation t.Konfession members.faith",
    "ethnicity": "t.ethnicity t.ethnic_group t.origine_etnica students.race t.patient_race",
    "politics": "t.political_party t.union_member t.sindacato",
    "sexuality": "t.sexual_orientation t.orientamento_sessuale",
    "criminal_record": "t.criminal_record t.precedenti_penali applicants.conviction",
    "biometric": "t.biometric_data users.fingerprint",
    None: """products.price orders.total orders.status orders.commission financials.net_income
        results.race items.condition servers.health_status coins.denomination experiments.treatment
        customers.pay_method customers.bonus_points customers.gender contracts.party
        jobs.min_salary t.salary_currency t.diagnosis_id t.diagnosis_date t.wage_expense t.sewage
        dim_diagnosis.diagnosis_name allergy_types.allergy countries.religion salaries.emp_no
        products.prescription users.is_disabled t.diagnostic_code keys.fingerprint paints.ral
        companies.income aziende.reddito agents.health workers.health_status tenants.health
        accounts.customer_health customers.tax_treatment users.treatment_group leads.conditions
        customers.pay_type students.pay_status customers.pay_day clienti.cod_paga clienti.paga_iva
        medical_devices.condition clinical_sites.condition repairs.diagnosis machine_faults.symptom
        guasti.sintomo veicoli.diagnosi server.stato_salute batterie.stato_di_salute crops.disease
        menu_items.allergy_info product_catalog.allergy_warning trades.conviction
        restaurants.ethnic_cuisine logins.biometric_enabled budget.salary_budget
        income_statement.salaries conto_economico.salari bilancio.salari_stipendi""",
}
TABLE = Table(name="t")


def column(name="x", dimension="string", kind="text"):
    return Column(name=name, native_type=kind, normalized_type=kind, dimension_type=dimension)


@pytest.mark.parametrize("kind", BY_NAME)
def test_by_name(kind):
    found = {name: personal_by_name(*name.split(".")) for name in BY_NAME[kind].split()}
    assert found == dict.fromkeys(found, kind)


@pytest.mark.parametrize(("kind", "values"), BY_VALUE)
def test_by_value(kind, values):
    assert judge(TABLE, column(), values, {}) == Verdict(kind)


@pytest.mark.parametrize("kind", SENSITIVE)
def test_what_is_private_about_a_person(kind):
    def found(table, name):
        owned = Table(name=table, columns=[column("emp_no"), column(name)])
        return judge(owned, column(name), [], {}).personal

    kinds = {name: found(*name.split(".")) for name in SENSITIVE[kind].split()}
    assert kinds == dict.fromkeys(kinds, kind)


def test_a_list_of_diseases_is_nobodys():
    listed = Table(name="diseases", columns=[column("id"), column("code")])
    assert not judge(listed, column("code"), ["E11"], {}).personal


def test_a_scan_made_under_fewer_rules_is_judged_again():
    stored = ColumnStatistics(sample_values=("900",), top_values=(ValueCount("900", 1),))
    shown = apply_privacy(TABLE, column("salary", "number"), stored, {})
    assert shown == ColumnStatistics(personal="salary")


def test_a_name_counts_only_with_a_type_that_fits():
    assert not judge(TABLE, column("email", "boolean"), ["true"], {}).personal
    assert not judge(TABLE, column("last_email", "time"), ["2024-01-01"], {}).personal
    assert not judge(TABLE, column("billing_address", "number"), ["7"], {}).personal
    assert judge(TABLE, column("phone", "number"), ["5550100"], {}).personal
    assert judge(TABLE, column("x", "number"), ["4111111111111111"], {}).personal


def test_the_column_decides_what_looks_like_a_name():
    assert not judge(TABLE, column("brand"), ["Hugo Boss", "Ralph Lauren"], {}).personal
    assert judge(TABLE, column("director"), ["Agnieszka Wolska", "Tariq Haddad"], {}).personal


@pytest.mark.parametrize(
    ("free", "values"),
    [
        (column("note"), ["call Ada"]),
        (column(kind="jsonb"), ["1"]),
        (column(), ['{"to": "Ada"}']),
        (column(), ["Left it with the neighbour on the second floor"]),
    ],
)
def test_free_text(free, values):
    assert judge(TABLE, free, values, {}) == Verdict(free_text=True)


def test_a_stray_personal_value_goes_and_the_others_stay():
    values = ("open", "closed", "paid", "void", "draft", "held", "zed@shop.invalid")
    stored = ColumnStatistics(sample_values=values, maximum=values[-1], values_complete=True)
    assert apply_privacy(TABLE, column(), stored, {}) == ColumnStatistics(sample_values=values[:-1])


def test_another_tools_profile_is_cleaned_and_an_override_goes_either_way():
    stored = ColumnStatistics(distinct_count=1, sample_values=("ada@shop.invalid",))
    hidden = ColumnStatistics(distinct_count=1, personal="email")
    assert apply_privacy(TABLE, column(), stored, {}) == hidden
    assert apply_privacy(TABLE, column(), stored, {(TABLE.ref, "x"): False}) == stored
    plain = ColumnStatistics(sample_values=("tea",))
    marked = apply_privacy(TABLE, column(), plain, {(TABLE.ref, "x"): True})
    assert marked == ColumnStatistics(personal="marked")


def test_firms_whose_names_sound_like_people_are_shown(make_project):
    rows = ", ".join(f"('Caffè {a} {b}')" for a in ("Aurora", "Faro") for b in ("Roma", "Bari"))
    project = make_project(f"CREATE TABLE t (company TEXT); INSERT INTO t VALUES {rows}")
    scan = scan_connection(project, project.connection())
    assert len(scan.profile.columns["t.company"].sample_values) == 4
