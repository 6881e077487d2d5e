import pytest

from tests.support.projects import ENGINES, SHOP

VIEWS = """
CREATE VIEW reach AS SELECT customer_id AS id, email AS handle, country FROM customers;
CREATE VIEW reach_again (a, b) AS SELECT handle, country FROM reach;
UPDATE orders SET note = 'call ada@shop.invalid' WHERE order_id = 101;
"""


@pytest.fixture(scope="session", params=ENGINES)
def shop(request, scanned):
    return scanned(SHOP + VIEWS, request.param)
