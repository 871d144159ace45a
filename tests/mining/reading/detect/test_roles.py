from datetime import datetime

import polars as pl
import pytest

from mining import InputError, read_baskets

# Each export has two baskets, of tea and jam and then of tea, and made-up rows under its real header.
EXPORTS = {
    "shopify": (
        "Name,Email,Financial Status,Paid at,Currency,Subtotal,Total,Created at,Lineitem quantity,"
        "Lineitem name,Lineitem price,Lineitem sku,Billing Name,Id,Location\n"
        "#1001,a@x.org,paid,2024-03-01 10:00:05 -0500,USD,8,9,2024-03-01 10:00:00 -0500,2,tea,2.50,T1,"
        "Ann,4401,Main\n"
        "#1001,a@x.org,,,,,,2024-03-01 10:00:00 -0500,1,jam,3.00,J1,,,\n"
        "#1002,b@x.org,paid,2024-03-02 11:00:05 -0500,USD,2.5,3,2024-03-02 11:00:00 -0500,1,tea,2.50,T1,"
        "Bo,4402,Main\n",
        {
            "basket": "Name",
            "item": "Lineitem name",
            "code": "Lineitem sku",
            "time": "Created at",
            "quantity": "Lineitem quantity",
            "price": "Lineitem price",
            "store": "Location",
            "customer": "Email",
            "status": "Financial Status",
            "order_total": "Subtotal",
        },
    ),
    "square": (
        "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Gross Sales,Discounts,Net Sales,Tax,"
        "Transaction ID,Payment ID,Details,Location,Customer ID\n"
        "2024-03-01,10:00:00,UTC,Drinks,tea,2.0,Regular,,$5.00,$0.00,$5.00,$0.40,aB3dE5gH,p1,x,Main,\n"
        "2024-03-01,10:00:00,UTC,Food,jam,1.0,Regular,,$3.00,$0.00,$3.00,$0.20,aB3dE5gH,p1,x,Main,\n"
        "2024-03-02,11:00:00,UTC,Drinks,tea,1.0,Regular,,$2.50,$0.00,$2.50,$0.20,zY9xW7vU,p2,y,Main,\n",
        {
            "basket": "Transaction ID",
            "item": "Item",
            "time": "Date+Time",
            "quantity": "Qty",
            "amount": "Net Sales",
            "store": "Location",
            "categories": "Category",
        },
    ),
    "woocommerce": (
        "Order Number,Order Status,Order Date,Email (Billing),Order Total Amount,SKU,Item #,Item Name,"
        "Quantity (- Refund),Item Cost\n"
        "51,Completed,2024-03-01 10:00,a@x.org,8,T1,1,tea,2,2.5\n"
        "51,Completed,2024-03-01 10:00,a@x.org,8,J1,2,jam,1,3\n"
        "52,Completed,2024-03-02 11:00,b@x.org,2.5,T1,1,tea,1,2.5\n",
        {
            "basket": "Order Number",
            "item": "Item Name",
            "code": "SKU",
            "time": "Order Date",
            "quantity": "Quantity (- Refund)",
            "price": "Item Cost",
            "customer": "Email (Billing)",
            "status": "Order Status",
            "order_total": "Order Total Amount",
        },
    ),
    "lightspeed": (
        "Sale ID,Date,Description,Qty,Retail,Subtotal,Customer\n"
        "7,2024-03-01,tea,2,$2.50,$5.00,Ann\n7,2024-03-01,jam,1,$3.00,$3.00,Ann\n"
        "8,2024-03-02,tea,1,$2.50,$2.50,Bo\n",
        {
            "basket": "Sale ID",
            "item": "Description",
            "time": "Date",
            "quantity": "Qty",
            "amount": "Subtotal",
            "customer": "Customer",
        },
    ),
    "instacart": (
        "order_id,user_id,order_number,order_dow,product_id,add_to_cart_order,reordered,product_name,"
        "aisle_id,aisle\n"
        "71,5,1,2,11,1,0,tea,3,drinks\n71,5,1,2,12,2,1,jam,4,spreads\n72,6,1,3,11,1,0,tea,3,drinks\n",
        {
            "basket": "order_id",
            "item": "product_name",
            "code": "product_id",
            "customer": "user_id",
            "categories": "aisle",
        },
    ),
    "olist": (
        "order_id,order_item_id,product_id,seller_id,price\n"
        "a1,1,tea,s1,2.5\na1,2,tea,s1,2.5\na1,3,jam,s2,3\nb2,1,tea,s1,2.5\n",
        {"basket": "order_id", "item": "product_id", "price": "price"},
    ),
    "pizzeria": (
        "order_id,pizza_ingredients,pizza_category,pizza_name\n"
        "1,leaves,hot,tea\n1,figs,cold,jam\n2,leaves,hot,tea\n",
        {"basket": "order_id", "item": "pizza_name", "categories": "pizza_category"},
    ),
    "german": (
        "Filiale;Bon-Nr.;Datum;Uhrzeit;Artikelnummer;Artikelbezeichnung;Warengruppe;Menge;Einzelpreis (€)\n"
        "Süd;1;25.03.2024;10:00;11;tea;Tee;2;2,50\nSüd;1;25.03.2024;10:00;12;jam;Süßes;1;3,00\n"
        "Süd;2;26.03.2024;11:00;11;tea;Tee;1;2,50\n",
        {
            "basket": "Bon-Nr.",
            "item": "Artikelbezeichnung",
            "code": "Artikelnummer",
            "time": "Datum+Uhrzeit",
            "quantity": "Menge",
            "price": "Einzelpreis (€)",
            "store": "Filiale",
            "categories": "Warengruppe",
        },
    ),
    "french": (
        "N° ticket;Date de vente;Libellé produit;Qté;Montant TTC;Magasin\n"
        "1;25/03/2024;tea;2;5,00 €;Lyon\n1;25/03/2024;jam;1;3,00 €;Lyon\n2;26/03/2024;tea;1;2,50 €;Lyon\n",
        {
            "basket": "N° ticket",
            "item": "Libellé produit",
            "time": "Date de vente",
            "quantity": "Qté",
            "amount": "Montant TTC",
            "store": "Magasin",
        },
    ),
    "spanish": (
        "Número de factura,Fecha,Descripción,Cantidad,Precio unitario,ID cliente\n"
        "F1,25/03/2024,tea,2,2.5,9\nF1,25/03/2024,jam,1,3,9\nF2,26/03/2024,tea,1,2.5,8\n",
        {
            "basket": "Número de factura",
            "item": "Descripción",
            "time": "Fecha",
            "quantity": "Cantidad",
            "price": "Precio unitario",
            "customer": "ID cliente",
        },
    ),
    "portuguese": (
        "Nº do pedido;Data;Nome do produto;Qtde;Valor total;Loja\n"
        "1;25/03/2024;tea;2;R$ 5,00;Sé\n1;25/03/2024;jam;1;R$ 3,00;Sé\n2;26/03/2024;tea;1;R$ 2,50;Sé\n",
        {
            "basket": "Nº do pedido",
            "item": "Nome do produto",
            "time": "Data",
            "quantity": "Qtde",
            "amount": "Valor total",
            "store": "Loja",
        },
    ),
    "chinese": (
        "订单号,销售日期,商品编码,商品名称,销售数量,单价,门店\n"
        "1,2024年3月1日,11,tea,2,2.5,一店\n1,2024年3月1日,12,jam,1,3,一店\n2,2024年3月2日,11,tea,1,2.5,一店\n",
        {
            "basket": "订单号",
            "item": "商品名称",
            "code": "商品编码",
            "time": "销售日期",
            "quantity": "销售数量",
            "price": "单价",
            "store": "门店",
        },
    ),
    "line numbers and no receipts": (
        "id,Member_number,Date,itemDescription\n1,9,2024-03-01,tea\n2,9,2024-03-01,jam\n3,9,2024-03-02,tea\n",
        {"basket": "Member_number", "item": "itemDescription", "time": "Date", "customer": "Member_number"},
    ),
}


@pytest.mark.parametrize("shop", EXPORTS)
def test_the_columns_of_well_known_exports_are_found(reading, sets, shop):
    text, roles = EXPORTS[shop]
    found = reading(text)
    used = {
        role: n if isinstance(n, str) else "+".join(n)
        for role, n in found.columns.items()
        if role != "attributes"
    }
    assert used == roles
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea"}]
    assert found.ledger.net == (10.5 if {"price", "amount"} & {*roles} else None)


def test_contents_overrule_misleading_names(reading):
    rows = [
        f"11/{day}/2000,7,{item},{n},{n * item},{2 * n * item}"
        for day, n in ((13, 1), (14, 2), (15, 3))
        for item in (10, 20)
    ]
    found = reading("\n".join(["TRANSACTION_DT,CUSTOMER_ID,PRODUCT_ID,AMOUNT,ASSET,SALES_PRICE", *rows]))
    assert len(found.baskets) == 3
    assert [found.columns[role] for role in ("quantity", "amount", "cost")] == [
        "AMOUNT",
        "SALES_PRICE",
        "ASSET",
    ]


def test_an_orders_total_is_not_taken_for_its_lines(reading):
    found = reading("order,item,total\n1,tea,5\n1,jam,5\n2,tea,2\n")
    assert not found.baskets.has("amount")


@pytest.mark.parametrize("name", ["^a$", "*", "count", "item", "time"])
@pytest.mark.parametrize("role", ["basket", "store", "amount", "categories", "attributes"])
def test_a_column_may_have_any_name(role, name):
    frame = pl.DataFrame({"order": [1, 1, 2], "product": ["tea", "jam", "tea"], name: ["1", "1", "2"]})
    baskets = read_baskets(frame, item="product", **{role: name})
    assert [len(baskets), *(len(baskets.roll_up(level)) for level in baskets.levels)] in ([2], [2, 2])


def test_day_numbers_part_baskets_though_they_are_no_dates(reading):
    baskets = reading("household_key,DAY,PRODUCT_ID\n1,1,50\n1,1,51\n1,2,50\n2,2,51\n").baskets
    assert (len(baskets), baskets.has("time")) == (3, False)


def test_stated_roles_win_and_an_empty_name_means_none(reading, sets):
    text = "^a$,*,count,qty\nx,1,tea,-1\nx,2,jam,1\ny,1,jam,1\nx,1,ham,1\n"
    found = reading(text, basket=["^a$", "*"], item="COUNT", quantity="")
    assert sets(found.baskets) == [{"tea", "ham"}, {"jam"}, {"jam"}]


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("1.234,50", 1234.5),
        ("$2.39 ", 2.39),
        ("(3.00)", -3),
        ("1,234.50", 1234.5),
        ("1 234,5 €", 1234.5),
        ("3.00-", -3),
        ("−3", -3),
        ("-$3", -3),
        ("CHF 1'234.50", 1234.5),
        ("1,23,456", 123456),
        ("１２", 12),
        ("1e3", 1000),
        ("0,125", 0.125),
    ],
)
def test_prices_are_read_however_they_are_written(reading, written, number):
    assert reading(f'order,item,price\n1,tea,"{written}"\n2,jam,0\n').ledger.net == number


def test_a_number_that_fits_both_decimal_marks_follows_its_neighbours_or_is_asked_about(reading):
    text = "order;item;amount\n1;tea;1.234\n"
    assert reading(text + "1;jam;0,5\n").ledger.net == 1234.5
    assert reading(text, decimal=",").ledger.net == 1234
    with pytest.raises(InputError) as question:
        reading(text).baskets.require("amount")
    assert question.value.option == "decimal"


@pytest.mark.parametrize(
    "written",
    [
        "2024-04-25 17:05:00",
        "2024-04-25T17:05:00+02:00",
        "2024-04-25T17:05:00.000Z",
        "2024/4/25 17:05",
        "25/04/2024 17:05",
        "25.04.24 17:05",
        "4/25/2024 5:05 PM",
        "25-Apr-24 17:05",
        "April 25, 2024 5:05pm",
        "Thu, 25 Apr 2024 17:05:00 GMT",
        "Thu Apr 25 17:05:00 UTC 2024",
        "25 avril 2024 17h05",
        "25 de abril de 2024 17:05",
        "2024年4月25日 下午5:05",
        "20240425170500",
        "1714064700",
        "1714064700000",
        "45407.711805556",
    ],
)
def test_times_are_the_wall_clock_however_they_are_written(reading, written):
    assert reading(f'order,item,date\n1,tea,"{written}"\n').baskets.info["time"][0] == datetime(
        2024, 4, 25, 17, 5
    )


@pytest.mark.parametrize("clock", ["17:05", "5:05:00 PM", "1705", "170500", "0.711805556"])
def test_a_time_column_joins_the_date_column(reading, clock):
    assert reading(f"order,item,time,date\n1,tea,{clock},2024-04-25\n").baskets.info["time"][0] == datetime(
        2024, 4, 25, 17, 5
    )


def test_epoch_times_follow_a_given_zone(reading):
    assert reading("order,item,time\n1,tea,1714064700\n", time_zone="Asia/Tokyo").baskets.info["time"][
        0
    ] == datetime(2024, 4, 26, 2, 5)


def test_one_date_settles_the_order_for_its_column(reading):
    times = reading("order,item,date\n1,tea,03/04/2024\n2,tea,25/04/2024\n").baskets.info["time"]
    assert times.to_list() == [datetime(2024, 4, 3), datetime(2024, 4, 25)]


def test_dates_that_fit_both_orders_give_baskets_and_a_question(reading):
    text = "member,date,item\n7,03/04/2024,tea\n7,03/04/2024,jam\n7,04/04/2024,tea\n"
    baskets = reading(text).baskets
    with pytest.raises(InputError, match="03/04/2024") as question:
        baskets.where(months=[3])
    assert (len(baskets), question.value.option) == (2, "date_order")
    assert len(reading(text, date_order="month-first").baskets.where(months=[3])) == 1


def test_unreadable_optional_columns_are_noted_and_block_nothing(reading):
    found = reading("order,item,date,price\n1,tea,soon,ask\n1,jam,later,ask\n")
    assert (len(found.baskets), len(found.notes)) == (1, 2)
    with pytest.raises(InputError, match=r"price .* 'ask'"):
        found.baskets.require("amount")


def test_a_cell_that_is_no_number_is_unknown_and_its_line_is_named(reading):
    found = reading("order,item,price\n1,tea,2\n1,jam,03.Mai\n2,tea,2\n")
    assert found.baskets.lines["amount"].to_list() == [None, 2, 2]
    assert "'03.Mai' on line 3" in found.notes[0]


def test_cost_comes_from_profit_or_from_a_units_cost(reading):
    assert reading("order,item,sales,profit\n1,tea,10,4\n").baskets.lines["cost"][0] == 6
    assert reading("order,item,qty,unit cost\n1,tea,3,2\n").baskets.lines["cost"][0] == 6


def test_attributes_are_kept_but_not_those_about_people(reading):
    rows = "1,tea,card,Ann\n1,jam,,\n2,tea,cash,Bo\n3,jam,card,Ann\n"
    info = reading("order,item,payment,Billing Name\n" + rows).baskets.info
    assert info.to_dict(as_series=False) == {"basket": ["1", "2", "3"], "payment": ["card", "cash", "card"]}
