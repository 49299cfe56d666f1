"""A day in a shop, in the markup of each shop system."""

import pytest

from tests.evidence.runs import sent_after
from tests.evidence.shops import SHOPS, Product
from tests.judging import Judged

NEWS = {"rise": 3, "surcharge": 5, "count": 0, "large": 0, "photo": "glazed"}
ORDERS = [{"count": 8}, {"large": 2}, {"count": 4, "large": 6}]


@pytest.mark.parametrize("shop", SHOPS)
def test_prices_sell_outs_and_photos_are_sent_and_orders_and_related_products_are_not(shop):
    site, edits = Judged(), [{name: value} for name, value in NEWS.items()] + ORDERS
    sent_after(site, [shop(Product(n)) for n in range(24)])
    products = [Product(n, render=1, **(edits[n] if n < len(edits) else {})) for n in range(24)]
    sent = sent_after(site, [shop(each) for each in products])
    assert [edits[n] if n < len(edits) else n for n in sent] == edits[: len(NEWS)]
