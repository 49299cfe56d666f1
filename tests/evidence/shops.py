"""One product, in markup shaped as that of each shop system."""

import json
from dataclasses import dataclass
from html import escape
from random import Random

from tests.evidence.themes import title
from tests.sites import document, prose


@dataclass(frozen=True)
class Product:
    n: int
    rise: int = 0  # Of its price.
    surcharge: int = 2  # Of its large size, which only the page's data tells.
    count: int = 9  # Of the small size, which is the one on show.
    large: int = 7  # How many there are of the large size.
    photo: str = "front"
    render: int = 0  # Each has its own tokens and its own pick of related products.

    @property
    def price(self):
        return 20 + self.n + self.rise

    @property
    def token(self):
        return f"{Random(f'{self.n} {self.render}').getrandbits(40):010x}"

    @property
    def sizes(self):
        return [("S", self.price, self.count), ("L", self.price + self.surcharge, self.large)]

    @property
    def others(self):
        return Random(self.token).sample([k for k in range(24) if k != self.n], 3)

    def page(self, body, head=""):
        around = f"<header><a href='/'>The Yard</a></header><main>{body}</main><footer>Made by hand</footer>"
        return document(f"{title(self.n)} – The Yard", around).replace("</head>", f"{head}</head>")


def woocommerce(p):
    variations = [
        {
            "attributes": {"attribute_size": size},
            "availability_html": f"<p class='stock'>{count} en stock</p>",
            "display_price": price,
            "is_in_stock": count > 0,
            "max_qty": count,
            "variation_id": 900 + k,
        }
        for k, (size, price, count) in enumerate(p.sizes)
    ]
    cards = "".join(
        f"<li class='product'><a href='/p{k}'><img src='/up/{k}-300x300.jpg' alt=''><h2>{title(k)}</h2>"
        f"<span class='price'><bdi>{20 + k},00&nbsp;<span>€</span></bdi></span></a>"
        f"<a href='?add-to-cart={k}' class='button'>Ajouter au panier</a></li>"
        for k in p.others
    )
    return p.page(
        f"<div class='product'><div class='woocommerce-product-gallery' style='opacity:0'>"
        f"<a href='/up/{p.n}-{p.photo}.jpg'><img src='/up/{p.n}-{p.photo}-600x600.jpg' alt=''></a></div>"
        f"<div class='summary'><h1>{title(p.n)}</h1><p class='price'><bdi>{p.price},00&nbsp;<span>€</span></bdi></p>"
        f"<form class='variations_form cart' data-product_variations=\"{escape(json.dumps(variations))}\">"
        f"<label for='quantity_{p.token}' class='screen-reader-text'>quantité</label><input id='quantity_{p.token}' "
        f"type='number' value='1' max='{p.count}'><button>Ajouter au panier</button></form></div>"
        f"<div class='woocommerce-Tabs-panel'>{prose(p.n, 2)}</div>"
        f"<section class='related products'><h2>Produits similaires</h2><ul>{cards}</ul></section></div>"
    )


def shopify(p):
    variants = [
        {"id": 41 + k, "title": size, "available": count > 0, "price": price * 100, "inventory_quantity": count}
        for k, (size, price, count) in enumerate(p.sizes)
    ]
    radios = "".join(
        f"<input type='radio' id='t-{p.token}-{size}' value='{size}' {'checked' * (size == 'S')}><label>{size}</label>"
        for size, *_ in p.sizes
    )
    cards = "".join(
        f"<li class='grid__item'><div class='card'><h3><a href='/p{k}?pr_rec_id={p.token}&pr_seq=uniform'>{title(k)}</a>"
        f"</h3><div class='price'>£{20 + k}.00 GBP</div></div></li>"
        for k in p.others
    )
    return p.page(
        f"<section id='shopify-section-{p.token}'><media-gallery><img alt='' "
        f"src='//shop.example/cdn/shop/files/{p.n}-{p.photo}.jpg?v={1700000000 + p.render}&width=1946'></media-gallery>"
        f"<product-info><h1>{title(p.n)}</h1><div class='price'><span class='visually-hidden'>Regular price</span>"
        f"<span class='price-item'>£{p.price}.00 GBP</span></div><p class='product__inventory' role='status'>"
        f"{f'Low stock: {p.count} left' if p.count else 'Out of stock'}</p><variant-radios><fieldset>{radios}</fieldset>"
        f"<script type='application/json'>{json.dumps(variants)}</script></variant-radios>"
        f"<div class='product__description rte'>{prose(p.n, 2)}</div></product-info></section>"
        f"<section><product-recommendations><h2>You may also like</h2><ul>{cards}</ul></product-recommendations></section>",
        f'<script>var __st={{"a":1,"reqid":"{p.token}"}};</script>',
    )


def magento(p):
    options = [{"id": "5", "label": size, "products": [size] * (count > 0)} for size, _, count in p.sizes]
    config = {
        "attributes": {"142": {"code": "size", "options": options}},
        "optionPrices": {size: {"finalPrice": {"amount": price}} for size, price, _ in p.sizes},
        "salable": {"142": {size: [size] for size, _, count in p.sizes if count}},
    }
    gallery = {"[data-gallery-role]": {"mage/gallery/gallery": {"data": [{"img": f"/{p.n}_{p.photo}.jpg"}]}}}
    cards = "".join(
        f"<li class='item product' style='display:none'><strong><a href='/p{k}'>{title(k)}</a></strong>"
        f"<span class='price'>{20 + k},00 €</span><a href='#' data-post='{p.token}'>Zur Wunschliste</a></li>"
        for k in p.others
    )
    return p.page(
        f"<div class='product-info-main'><h1><span>{title(p.n)}</span></h1><div class='price-box'>"
        f"<span data-price-amount='{p.price}' class='price-wrapper'><span class='price'>{p.price},00 €</span></span></div>"
        f"<div class='availability only' title='Nur noch {p.count} übrig'>Nur noch <strong>{p.count}</strong> übrig</div>"
        f"<form action='/checkout/cart/add/uenc/{p.token}/product/{p.n}/'><input name='form_key' type='hidden' "
        f"value='{p.token}'><script type='text/x-magento-init'>{json.dumps({'#form': {'jsonConfig': config}})}</script>"
        f"<button disabled>In den Warenkorb</button></form></div><div class='gallery-placeholder'><img alt='Foto' "
        f"src='/media/catalog/product/cache/{f'{p.render:x}' * 32}/p/o/{p.n}_{p.photo}.jpg'></div>"
        f"<script type='text/x-magento-init'>{json.dumps(gallery)}</script><div class='description'>{prose(p.n, 2)}</div>"
        f"<div class='block upsell'><strong>Das könnte Ihnen gefallen</strong><ol>{cards}</ol></div>"
    )


def prestashop(p):
    data = {"id": p.n, "price_amount": p.price, "quantity": p.count, "quantity_all_versions": p.count + p.large}
    offers = [
        {"@type": "Offer", "sku": size, "price": price, "priceValidUntil": f"2091-01-{p.render + 1:02}"}
        | {"availability": f"https://schema.org/{'InStock' if count else 'OutOfStock'}"}
        for size, price, count in p.sizes
    ]
    cards = "".join(
        f"<article class='product-miniature'><h2><a href='/p{k}'>{title(k)}</a></h2><span>{20 + k},00 zł</span></article>"
        for k in p.others
    )
    return p.page(
        f"<div class='product-cover'><img src='/{p.n}{len(p.photo)}-large_default/pot.jpg' alt=''></div>"
        f"<h1>{title(p.n)}</h1><div class='current-price'><span content='{p.price}'>{p.price},00 zł</span></div>"
        f"<div id='description'>{prose(p.n, 2)}</div><div id='product-details' data-product='{json.dumps(data)}'>"
        f"<div class='product-quantities'><label>W magazynie</label><span data-stock='{p.count}'>{p.count} Przedmioty"
        f"</span></div></div><a href='/koszyk?add=1&id_product={p.n}&token={p.token}'>Dodaj</a>"
        f"<section class='featured-products'><h2>3 inne produkty w tej samej kategorii:</h2>{cards}</section>",
        f"<script type='application/ld+json'>{json.dumps({'@type': 'Product', 'offers': offers})}</script>",
    )


def squarespace(p):
    variants = [
        {
            "sku": size,
            "priceMoney": {"currency": "USD", "value": f"{price}.00"},
            "qtyInStock": count,
            "unlimited": False,
        }
        for size, price, count in p.sizes
    ]
    return p.page(
        f"<article class='ProductItem' id='yui_{p.token}'><img data-load='false' alt='pot.jpg' "
        f"data-src='https://images.cdn.example/content/v1/5f/{p.n}-{p.photo}/pot.jpg'><h1>{title(p.n)}</h1>"
        f"<div class='product-price'>from ${p.price}.00</div><div class='ProductItem-excerpt'>{prose(p.n, 2)}</div>"
        f"<div class='product-variants' data-variants='{json.dumps(variants)}'><select><option>S<option>L</select></div>"
        "<div class='sqs-add-to-cart-button' role='button'>Add To Cart</div></article>"
    )


def headless(p):
    """React's streamed data: JSON in a string in a script."""
    variants = [
        {"title": size, "availableForSale": count > 0, "price": {"amount": f"{price}.0", "currencyCode": "SEK"}}
        for size, price, count in p.sizes
    ]
    row = f"7:{json.dumps(['$', '$L9', None, {'product': {'handle': f'p{p.n}', 'variants': variants}}])}\n"
    return p.page(
        f"<img alt='' src='/_next/image?url=%2F{p.n}-{p.photo}.png&w=3840&q=75&dpl=dpl_{p.token}'><h1>{title(p.n)}</h1>"
        f"<p class='mr-auto'>{p.price} kr</p><div class='prose'>{prose(p.n, 2)}</div><button>Köp</button>"
        f"<script>self.__next_f.push({json.dumps([1, row])})</script>"
    )


SHOPS = [woocommerce, shopify, magento, prestashop, squarespace, headless]
