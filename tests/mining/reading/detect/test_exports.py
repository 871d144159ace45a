"""Made-up rows under each platform's header. Each has two baskets beside lines that are no sale."""

import pytest

from mining import InputError
from mining.reading.detect.exports import platforms

SHOPIFY = (
    "Name,Financial Status,Subtotal,Discount Amount,Refunded Amount,Cancelled at,Lineitem quantity,"
    "Lineitem name,Lineitem price,Lineitem discount\n"
    "#1,partially_refunded,6,2,1,,2,tea,2.5,1\n#1,,,,,,1,jam,3,0\n"
    "#2,pending,2.5,4,0,,1,tea,2.5,0\n"  # Its discount was on shipping.
    "#3,paid,7,0,0,2024-03-21 10:00:00 -0500,1,ham,4,0\n#3,,,,,,1,jam,3,0\n#4,expired,4,0,0,,1,ham,4,0\n"
)
EXPORTS = [
    ("shopify", 7.5, SHOPIFY),
    (
        "square",
        7,
        "Item,Qty,Gross Sales,Discounts,Net Sales,Transaction ID,Event Type\n"
        "tea,2,$5.00,-$1.00,$4.00,a,Payment\njam,1,$3.00,$0.00,$3.00,a,Payment\n"
        "ham (Voided),1,$0.00,$0.00,$0.00,a,Payment\ntea,1,$2.00,$0.00,$2.00,b,Payment\n"
        "tea,-1,-$2.00,$0.00,-$2.00,c,Refund\n",
    ),
    (
        "toast",
        10,
        "Order Id,Order #,Order Date,Menu Item,Net Price,Qty,Void?\n1.3E+18,1,3/4/24 12:00,tea,5,2,false\n"
        "1.3E+18,1,3/4/24 12:00,tea,5,2,true\n1.3E+18,1,3/4/24 12:00,jam,3,1,false\n"
        "1.3E+18,1,3/5/24 12:00,tea,2,1,false\n",
    ),
    (
        "woocommerce",
        10,
        "Order Number,Order Status,Item Name,Quantity,Item Cost\n1,Completed,tea,2,2.5\n1,Completed,jam,1,3\n"
        "2,wc-processing,tea,1,2\n3,Pending payment,ham,1,4\n4,Refunded,ham,1,4\n",
    ),
    (
        "woocommerce",
        None,
        'Order #,Status,Product(s),Items sold\n1,completed,"2× tea, 1× jam",3\n2,processing,1× tea,1\n'
        '3,failed,"1× ham, smoked",1\n',
    ),
    (
        "lightspeed",
        10,
        "Receipt Number,Line Type,Quantity,Subtotal,Details,Status\n1,Sale,3,8,2 X tea + 1 X jam,CLOSED\n"
        "1,Sale Line,2,5,tea,\n1,Sale Line,1,3,jam,\n1,Payment,,,Cash,\n2,Sale,1,2,1 X tea,CLOSED\n"
        "2,Sale Line,1,2,tea,\n3,Sale,1,4,1 X ham,VOIDED\n3,Sale Line,1,4,ham,\n",
    ),
    (
        "clover",
        7,
        "Line Item Date,Order ID,Item Name,Item Revenue,Item Total,Refunded,Order Payment State\n"
        "2024-03-01,A,tea,2.5,2,false,Paid\n2024-03-01,A,jam,3,3,false,Paid\n2024-03-01,A,ham,4,4,true,Paid\n"
        "2024-03-02,B,tea,2,2,false,Paid\n2024-03-02,C,ham,4,4,false,Open\n",
    ),
    (
        "loyverse",
        8,
        "Número de recibo,Tipo de recibo,Artículo,Cantidad,Ventas netas,Estado\n1-1,Venta,tea,2,5,Cerrado\n"
        "1-1,Venta,jam,1,3,Cerrado\n1-2,Venta,tea,1,2,Cerrado\n1-3,Reembolso,tea,1,2,Cerrado\n"
        "1-4,Venta,ham,1,4,Cancelado\n",
    ),
    (
        "odoo",
        9,
        "Order Reference,Status,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit Price,"
        "Order Lines/Discount (%)\nS1,Sales Order,tea,2,2.5,20\n,,jam,1,3,0\nS2,Locked,tea,1,2,0\n"
        "S3,Quotation,ham,1,4,0\n,,jam,1,3,0\n",
    ),
    (
        "tiendanube",
        9,
        "N\ufffdmero de orden;Estado del pago;Descuento;Nombre del producto;Precio del producto;"
        "Cantidad del producto\n1;Recibido;1;tea;2.5;2\n1;;;jam;3;1\n2;Recibido;0;tea;2;1\n"
        "3;Vencido;0;ham;4;1\n3;;;jam;3;1\n",
    ),
    (
        "shopee",
        85_000,
        "No. Pesanan,Status Pesanan,Nama Produk,Harga Setelah Diskon,Jumlah,Returned quantity,"
        "Voucher Ditanggung Penjual\nA1,Selesai,tea,25.000,2,0,15.000\nA1,Selesai,jam,30.000,1,0,15.000\n"
        "B2,Selesai,tea,20.000,2,1,0\nB2,Selesai,ham,40.000,1,1,0\nC3,Batal,ham,40.000,1,0,0\n",
    ),
    (
        "tiktok",
        10,
        "Order ID,Order Status,Product Name,Quantity,Sku Quantity of return,SKU Subtotal After Discount\n"
        "The order's id.,Its status.,The product.,How many.,How many came back.,What was paid.\n"
        "51,Completed,tea,2,0,5\n51,Completed,jam,1,0,3\n52,To ship,tea,2,1,4\n53,Unpaid,ham,1,0,4\n",
    ),
    (
        "ebay",
        10,
        "Order Number,Item Title,Quantity,Sold For\n1-1,,3,$8.00\n1-1,tea,2,$2.50\n1-1,jam,1,$3.00\n"
        "1-2,tea,1,$2.00\n",
    ),
    (
        "ebay",
        8,
        "Transaction date,Type,Order number,Item title,Quantity,Item subtotal,Net amount\n"
        "2024-03-01,Order,1-1,tea,2,5,4\n2024-03-01,Order,1-1,jam,1,3,2\n2024-03-02,Order,1-2,tea,1,2,1\n"
        "2024-03-02,Shipping label,1-2,tea,--,--,-3\n2024-03-03,Refund,1-0,ham,1,-2,-2\n"
        "2024-03-04,Payout,--,--,--,--,-9\n",
    ),
    (
        "mercadolibre",
        10,
        "Ventas,,,,,,Publicaciones,,Compradores\n"
        "# de venta,Fecha de venta,Estado,Unidades,Ingresos por productos (MXN),Total (MXN),"
        "Título de la publicación,Precio unitario de venta de la publicación (MXN),Estado\n"
        "900,5 de marzo de 2024 10:00 hs.,Paquete de 2 productos, ,8,6.1, , ,Jalisco\n"
        "71,5 de marzo de 2024 10:00 hs.,Entregado,2, , ,tea,2.5, \n"
        "72,5 de marzo de 2024 10:00 hs.,Entregado,1, , ,jam,3, \n"
        "73,6 de marzo de 2024 11:00 hs.,Mediación finalizada. Te dimos el dinero,1,2,1.4,tea,2,Sonora\n"
        "74,6 de marzo de 2024 12:00 hs.,Cancelaste la venta,1,4,0,ham,4,Sonora\n"
        "75,7 de marzo de 2024 12:00 hs.,Devolución finalizada con reembolso,1,4,0,ham,4,Puebla\n",
    ),
    (
        "lazada",
        9,
        "orderItemId,lazadaSku,orderNumber,paidPrice,unitPrice,sellerDiscountTotal,itemName,status\n"
        "1,7_TH,51,3,2.5,-0.5,tea,delivered\n2,7_TH,51,3,2.5,-0.5,tea,delivered\n"
        "3,8_TH,51,4,3,,jam,delivered\n4,7_TH,52,3,2,,tea,ready_to_ship\n"
        "5,9_TH,53,5,4,,ham,Package Returned\n6,9_TH,54,5,4,,ham,Lost by 3PL\n",
    ),
    (
        "shein",
        9,
        "Número do pedido,Status do pedido,Nome do produto,SKC,Preço do produto,Valor do cupom,"
        "Desconto de campanha da loja,Receita estimada de mercadorias\nG1,Entregue,tea,s1,5,0.5,0.5,3\n"
        "G1,Entregue,jam,s2,3,0,0,2\nG2,Enviado,tea,s1,2,0,0,1\nG3,Reembolsado por cliente,ham,s3,4,0,0,3\n",
    ),
    (
        "moka",
        7,
        "Receipt Number,Items,Quantity,Gross Sales,Discounts,Net Sales,Event Type\nA1,tea,2,5,1,4,Payment\n"
        "A1,jam,1,3,0,3,Payment\nA2,tea,1,2,0,2,Payment\nA3,tea,1,0,0,-2,Refund\n",
    ),
    (
        "moka",
        None,
        'Receipt Number,Total Collected,Items,Event Type\nA1,8,"tea x 2, jam",Payment\nA2,2,tea,Payment\n',
    ),
    (
        "loyverse",
        None,
        'Receipt number,Receipt type,Description\n1-1,Sale,"2 x ""tea"", 1 x jam"\n1-2,Sale,1 x tea\n',
    ),
    (
        "loyverse",
        10,
        'Receipt number,Receipt type,Item,Net sales\n1-1,Sale,"""tea""",5\n1-1,Sale,jam,3\n1-2,Sale,tea,2\n',
    ),
    (
        "woocommerce",
        9,
        "order_id,status,discount_total,order_total,refunded_total,shipping_items,line_item_1,line_item_2\n"
        "1,completed,2,12,1,method:Post|total:4,name:tea|product_id:7|quantity:2|total:5.00|meta:,"
        "name:jam|product_id:8|quantity:1|total:3.00|meta:size=S\n"
        "2,processing,0,2,0,,name:tea|product_id:7|quantity:1|total:2.00|meta:,\n"
        "3,failed,0,4,0,,name:ham|product_id:9|quantity:1|total:4.00|meta:,\n",
    ),
    (
        "etsy",
        9,
        "Sale Date,Item Name,Quantity,Price,Discount Amount,Item Total,Transaction ID,Order ID\n"
        "03/04/24,tea,2,2.5,1,5,71,1\n03/04/24,jam,1,3,0,3,72,1\n03/05/24,tea,1,2,0,2,73,2\n",
    ),
    (
        "amazon",
        9,
        "amazon-order-id\torder-status\tproduct-name\tquantity\titem-price\titem-promotion-discount\n"
        "1-1\tShipped\ttea\t2\t5\t1\n1-1\tShipped\tjam\t1\t3\t\n1-2\tPending\ttea\t1\t2\t\n"
        "1-3\tCancelled\tham\t1\t4\t\n",
    ),
    (
        "amazon",
        9,
        "type,order id,description,quantity,product sales,promotional rebates,total\nOrder,1-1,tea,2,5,-1,3\n"
        "Order,1-1,jam,1,3,0,2\nOrder,1-2,tea,1,2,0,1\nOrder,1-2,ham,1,4,0,3\nRefund,1-2,ham,1,-4,0,-3\n"
        "Service Fee,,Advertising,,0,0,-9\nTransfer,,To your account,,0,0,-50\n",
    ),
    (
        "events",
        10,
        "event_name,transaction_id,item_name,price,quantity\nview_item,(not set),ham,4,1\n"
        "add_to_cart,(not set),ham,4,1\npurchase,T1,tea,2.5,2\npurchase,T1,jam,3,1\npurchase,T2,tea,2,1\n",
    ),
]


@pytest.mark.parametrize(("platform", "net", "text"), EXPORTS, ids=[case[0] for case in EXPORTS])
def test_a_known_export_is_named_and_only_its_sales_count(reading, sets, platform, net, text):
    found = reading(text)
    assert found.summary()["platform"] == platform
    assert found.sentence.startswith(f"This is {found.plan.export}.")
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea"}]
    assert found.ledger.net == pytest.approx(net)
    assert found.ledger.read == sum(lines for _, lines in found.ledger.rows()[1:])
    assert not found.baskets.unread


def test_every_platform_has_a_case():
    assert {case[0] for case in EXPORTS} == {*platforms()}


def test_the_ledger_shows_what_came_off_and_that_the_subtotals_agree(reading):
    ledger = reading(SHOPIFY).ledger
    assert (ledger.gross, ledger.discounts, ledger.returned) == pytest.approx((10.5, 2, 1))
    assert [check.sentence for check in ledger.checks] == ["The lines add up to Subtotal in all of 2 orders."]


def test_the_user_overrules_an_export(reading):
    assert reading(SHOPIFY, order_refund="").ledger.net == pytest.approx(8.5)
    assert len(reading(SHOPIFY, status="").baskets) == 4
    assert reading(SHOPIFY, platform="none").plan.export == ""
    with pytest.raises(InputError, match="This is not Square's"):
        reading(SHOPIFY, platform="square")


def test_a_column_of_events_alone_makes_no_log(reading):
    assert len(reading("order,event,item\n1,wedding,tea\n2,birthday,jam\n").baskets) == 2


@pytest.mark.parametrize("sale", ["Payment", "Sale"])
def test_a_till_that_shares_a_name_and_a_value_with_a_log_is_none(reading, sale):
    rows = f"1,tea,5,{sale}\n1,jam,3,{sale}\n2,tea,2,{sale}\n3,tea,2,Refund\n4,ham,4,Voided\n"
    found = reading("bill,item,amount,Event Type\n" + rows)
    assert (found.plan.export, len(found.baskets), found.ledger.net) == ("", 2, 8)


def test_a_reading_with_no_sale_names_the_column_its_values_and_the_export(reading):
    log = "event_type,session_id,item_name\nview,1,tea\nview,1,jam\ncart,1,jam\nview,2,tea\n"
    with pytest.raises(
        InputError, match=r"an event log: each has 'view' or 'cart' under event_type"
    ) as asked:
        reading(log)
    assert [len(reading(log, keep=answer).baskets) for answer in asked.value.choices] == [2, 1, 2]
