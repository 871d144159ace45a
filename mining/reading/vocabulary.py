"""What tills and shops call their columns, in several languages.

A name is squashed to bare letters and digits, and then has to match a pattern in full.
"""

import re
import unicodedata
from functools import cache, lru_cache


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def _both(noun: str, kind: str) -> str:
    """Such as "order number", "Bestellungsnummer" and "numéro de commande"."""
    return f"(?:{noun}[sn]?{kind}|{kind}(?:of|de|du|da|do|del|dela|di|dell|d|del)?{noun}s?)"


_KEY = _any("id key uuid guid identifier identifiant")
_NUMBER = _any("""
    no nr nbr num numb nro number numero nummer n code codigo codice cod ref reference 号 编号 编码 代码
    番号 номер код nomor kode kodu numarasi numer ma so 編號 번호 코드 コード รหัส เลขที่ رقم
""")
_ID = f"(?:{_KEY}|{_NUMBER})"
_NAME = _any("""
    name nm title label nom nombre nome naam nazwa libelle bezeichnung 名 名称 название наименование nama
    adi ten nazev navn namn 名稱 명 ชื่อ اسم
""")
_TEXT = _any("""
    description desc descr details? text beschreibung descripcion descricao descrizione designation
    omschrijving 描述 detail detalle deskripsi opis รายละเอียด
""")
_ORDER = _any("""
    (?:sales|customer|web|sub)?order bestell(?:ung)? auftrag commande pedido ordine bestelling zamowienie 订单
    注文 заказа? orden siparis pesanan donhang zamowienia objednavk[ay] ordre 訂單 주문 คำสั่งซื้อ الطلب
""")
_RECEIPT = _any(f"""
    {_ORDER} receipt rcpt (?:sales)?invoice inv basket (?:sales?|pos)?transaction trans tran txn trx tx bill
    ticket cart check cheque slip docket voucher (?:kassen|kassa)?bon beleg rechnung quittung transaktion
    warenkorb facture panier recu factura recibo boleta transaccion cesta cupom(?:fiscal)? nota(?:fiscal)?
    fatura transacao scontrino fattura transazione factuur transactie paragonu? kvitto fis transaksi 交易
    小票 单据 流水 销售单 发票 伝票 レシート 取引 чека? faktur struk hoadon comprobante folio boleto 영수증
    거래 ใบเสร็จ الفاتورة
""")
_SALE = _any("""
    sales? purchase visit session trip document doc checkout vente achat venta compra venda vorgang 单
    penjualan satis
""")
_ITEM = _any("""
    (?:line|order|menu|sales?)?items? products? prod articles? art goods? merchandise material dish sku
    artikel produkt ware produit producto articulo produto artigo mercadoria prodotto articolo towaru? urun
    produk barang 商品 产品 货品 菜品 商品名 товара? номенклатура dishes produktu sanpham hang mathang vare
    상품 제품 สินค้า المنتج
""")
_STORE = _any("""
    store shop branch outlet site location restaurant filiale? markt laden standort geschaft magasin
    boutique pointdevente tienda sucursal loja negozio puntovendita winkel filiaal sklep 门店 店铺 店舗 分店
    магазин toko cabang magaza sube lokasyon chinhanh 매장 สาขา
""")
_TILL = _any("till register terminal pos lane workstation kasse caisse caja caixa cassa kassa 收银机 касса")
_CUSTOMER = _any("""
    customer cust client member household hh hshd shopper user buyer loyalty(?:card)? card(?:holder)? guest
    visitor account kunde kundenkarte mitglied cliente socio klant klient 会员 会员卡 客户 顾客 顧客 用户
    клиента? pelanggan pembeli musteri khachhang comprador 고객 ลูกค้า العميل
""")
_DATE = _any("date dt dat datum fecha data tarih tanggal 日期 日付 дата tarihi tgl ngay 일자 날짜 วันที่")
_CLOCK = _any("time timeofday zeit uhrzeit heure hora horario ora tijd godzina 时间 時間 時刻 время")
_MOMENT = _any(f"""
    {_DATE}(?:and|et|y|e|und)?{_CLOCK} timestamp ts epoch unixtime zeitstempel zeitpunkt horodatage 日時
""")
_EVENT = _any(f"""
    {_RECEIPT} {_SALE} orderpurchase event created? creation sold ordered purchased placed business shop t
    verkauf kauf placeorder emissao emision 销售 下单 购买
""")
_QUANTITY = _any("""
    quantity qty qnty quant qte qtd qtde qta units pieces pcs menge anzahl stuck(?:zahl)? stueck(?:zahl)?
    quantite cantidad cant unidades quantidade quantita aantal antal ilosc miktar adet 数量 件数 销量
    количество колво kuantitas jumlahbarang soluong counts 數量 個数 수량 จำนวน الكمية
""")
_PRICE = _any("""
    price preis prix precio preco prezzo prijs pris cena fiyati? harga 价格 售价 価格 цена dongia 단가 ราคา
""")
_UNIT = _any("unit perunit each einzel stuck unitaire unitario unidad jednostkowa birim satuan")
_MONEY = _any("""
    amount amt value revenue sales turnover spend betrag umsatz wert montant importe monto valor importo
    bedrag omzet wartosc tutar 金额 金額 销售额 сумма amounts продажи выручка thanhtien 売上 금액
""")
_TOTAL = _any("total subtotal sum extended ext gesamt summe totale totaal 总 合计 小计")
_LINE = _any("line lineitem item product row position ligne linea linha riga 商品 销售")
_TAX = _any("ttc ht brutto netto net gross (?:incl?|excl?)(?:vat|tax)") + "?"
_COST = _any("""
    costs? cogs costofgoods(?:sold)? costofsales asset kosten wareneinsatz cout coste costo custo 成本
    себестоимость
""")
_CATEGORY = _any("""
    categor(?:y|ies|ie|ia) cat department dept aisle family class commodity division section
    (?:waren|artikel|produkt)gruppe kategorie kategoria abteilung rayon famille familia departamento seccion
    secao grupo reparto categoria 类别 分类 品类 大类 中类 小类 部门 カテゴリ категория kategori urungrubu
    rubro danhmuc 카테고리
""")
_SUB = _any("sub main parent top unter ober haupt sous") + "?"

_LINE_OF_ORDER = "(?:order|line|sales?)(?:item|line|detail)s?"

# For each role its patterns, the surest first.
_ROLES: dict[str, list[str]] = {
    "basket": [
        f"{_both(_RECEIPT, _KEY)}|tid",
        f"{_both(_RECEIPT, _NUMBER)}|{_RECEIPT}s?|{_ORDER}name",
        _both(_SALE, _ID),
        f"{_ID}|sale|session|visit|name",
    ],
    "item": [
        f"{_both(_ITEM, _NAME)}|品名",
        f"{_ITEM}|(?:item|product)s?(?:list|set|bought|purchased|ordered)|(?:purchased|basket|cart){_ITEM}",
        f"{_both(_ITEM, _TEXT)}|bezeichnung|libelle|designation",
        _TEXT,
        f"{_NAME}s?|basket|cart|contents",
    ],
    "code": [
        f"{_both(_ITEM, _ID)}|stock{_ID}|(?:{_ITEM}|variant|custom)?sku",
        f"{_ITEM}?(?:upc|ean(?:13)?|gtin|plu|asin|isbn|barcode)(?:code)?|variant{_ID}|条码|条形码|артикул|code",
    ],
    "time": [
        f"{_both(_EVENT, _MOMENT)}|{_MOMENT}(?:utc|ms)?|{_EVENT}(?:at|on)",
        f"{_both(_EVENT, _DATE)}|{_DATE}",
        f"{_both(_EVENT, _CLOCK)}|{_CLOCK}",
        "(?:paid|processed|completed|closed)(?:at|on|date)|when|day|tag|jour|dia|hour",
    ],
    "quantity": [
        f"(?:{_LINE}|{_EVENT}|net)?{_QUANTITY}(?:sold|ordered|purchased|bought|vendue|vendida)?",
        f"{_both(_ITEM, _QUANTITY)}|itemssold|count|total{_QUANTITY}",
    ],
    "price": [
        f"{_LINE}?{_both(_PRICE, _UNIT)}{_TAX}|valorunitario|pu{_TAX}|{_LINE}?(?:单价|単価|單價)",
        f"(?:{_LINE}|sales?|selling|retail|net|verkaufs|vk|satis)?{_PRICE}(?:devente|deventa|devenda)?{_TAX}|rate|pvp"
        f"|{_both(_ITEM, _PRICE)}",
        "itemcost",  # WooCommerce's word for it.
    ],
    "amount": [
        f"net{_MONEY}|penjualanbersih|ventasnetas|ventesnettes"
        f"|{_both(_LINE, f'{_TOTAL}?(?:{_TOTAL}|{_MONEY})')}{_TAX}|linetotal{_PRICE}",
        f"(?:sales?|dollar)?{_MONEY}{_TAX}|gross{_MONEY}|(?:ext|extended){_PRICE}|ventas|ventes|vendas|ca{_TAX}",
        f"{_both(_TOTAL, f'(?:{_MONEY}|{_PRICE})')}{_TAX}|{_TOTAL}{_TAX}|总价",
    ],
    "unit_cost": [f"{_both(_COST, _UNIT)}|cost{_PRICE}|costperitem|einkaufspreis|ek|prixdachat|进价"],
    "cost": [f"(?:{_LINE}|{_TOTAL})?{_COST}(?:{_TOTAL}|{_MONEY})?"],
    "profit": ["(?:gross|net|line|total)?(?:profit|margin)|gewinn|marge|beneficio|ganancia|lucro|利润|毛利"],
    "store": [_both(_STORE, _NAME), f"{_STORE}|storelocation", _both(_STORE, _ID)],
    "till": [f"{_TILL}|{_both(_TILL, f'(?:{_ID}|{_NAME})')}"],
    "customer": [
        f"customerunique{_ID}",
        f"{_both(_CUSTOMER, _ID)}|uid",
        _CUSTOMER,
        "(?:customer|billing|buyer)?email(?:address)?",
        _both(_CUSTOMER, _NAME),
    ],
    "categories": [
        rf"{_ITEM}?{_SUB}{_CATEGORY}(?:{_NAME}|{_TEXT})?(?:english|level)?l?\d?|{_both(_ITEM, _CATEGORY)}"
        rf"|[a-z]+category|{_ITEM}{_SUB}(?:type|group|line)(?:{_NAME})?|(?:level|niveau|nivel|ebene)\d|brand|marke|marque|marca",
        f"{_ITEM}?{_both(_SUB + _CATEGORY, _ID)}",
        f"{_SUB}(?:types?|groups?)",
    ],
}

_NUMBERED = re.compile(rf"(?:{_ITEM}|{_both(_ITEM, _NAME)}|v|x|col|column|unnamed|field)?{_NUMBER}?\d+")
_PLURAL = re.compile(
    r".*(?:items|products|articles|goods|produits|productos|produtos|list|set|basket|cart|contents).*"
)
_OTHER_DATE = re.compile(
    r".*(?:ship|deliver|birth|dob|expir|due|updat|modif|cancel|refund|join|signup|liefer|geburt).*"
)
_ROW_NUMBER = re.compile(
    rf"(?:row|line|record|serial|s|sl|sr){_ID}|{_LINE_OF_ORDER}{_ID}|row|index|unnamed0|序号"
)


def folded(text: str) -> str:
    """Text without case and accents."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    return unicodedata.normalize("NFC", plain).replace("ı", "i").replace("đ", "d")


@lru_cache(4096)
def squash(name: str) -> str:
    """A name without case, accents, punctuation, or a unit in brackets."""
    plain = re.sub(r"(?<=.)[(\[].*[)\]]|[ _](?:eur|usd|gbp|chf|brl|inr)$", "", folded(name[:200]))
    return letters(plain)


@lru_cache(4096)
def letters(name: str) -> str:
    """A name without case, accents and punctuation. Thai vowels are marks, but they stay."""
    return re.sub(r"[^\w\u0e00-\u0e7f]|_", "", folded(name).replace("#", "no").replace("%", "percent"))


@lru_cache(4096)
def _word(name: str) -> str:
    """What a name is matched by. Of a path such as lines/product/name, the end that is known."""
    bracketed = re.fullmatch(r"(.*\S)\[(.+)\]", name)
    parts = list(bracketed.groups()) if bracketed else re.split(r"/|\.(?=\w\w)|__| → ", name[:200])
    if len(parts) > 1:  # A link to another record, as in order_id/name.
        parts = [*(part.removesuffix("_id") for part in parts[:-1]), parts[-1]]
    ends = ["".join(map(squash, parts[at:])) for at in range(len(parts))]
    # The bare name or id of something unknown, such as a salesperson, is no item's or basket's.
    if len(ends) > 1 and not bracketed and re.fullmatch(f"{_NAME}|{_ID}", ends[-1]):
        ends.pop()
    known = (end for end in ends if any(p.fullmatch(end) for role in _ROLES for p in _compiled(role)))
    return next(known, squash(name)) if len(parts) > 1 else squash(name)


@cache
def _compiled(role: str) -> list[re.Pattern[str]]:
    return [re.compile(unicodedata.normalize("NFKC", pattern)) for pattern in _ROLES[role]]


def rank(name: str, role: str) -> int | None:
    """How surely a name means a role: 0 is surest, and None is not at all."""
    word = _word(name)
    return next((at for at, pattern in enumerate(_compiled(role)) if pattern.fullmatch(word)), None)


def is_vague(name: str, role: str) -> bool:
    """Whether a name fits only the last of a role's patterns, as "id", "name", "type" and "total" do."""
    return rank(name, role) == len(_ROLES[role]) - 1


@lru_cache(4096)
def is_known(name: str) -> bool:
    return any(rank(name, role) is not None for role in _ROLES) or is_row_number(name)


def is_numbered(name: str) -> bool:
    """Such as "Item 3", "V3" or "3"."""
    return bool(_NUMBERED.fullmatch(squash(name)))


def is_plural(name: str) -> bool:
    return bool(_PLURAL.fullmatch(squash(name)))


def is_some_name(name: str) -> bool:
    """Such as "pizza name": the name of something, which no role's pattern knows."""
    return bool(re.fullmatch(f".+(?:{_NAME}|{_TEXT})", squash(name)))


def is_order(name: str) -> bool:
    """Orders are numbered across a whole business, unlike receipts."""
    return bool(re.search(_ORDER, squash(name)))


def is_other_date(name: str) -> bool:
    return bool(_OTHER_DATE.fullmatch(squash(name)))


def is_key(name: str) -> bool:
    """Such as "payment id" and "coupon code"."""
    return bool(re.search("[a-z]I[Dd]$|#$", name) or re.search(f"(?:[^a-z]|^){_ID}s?$", folded(name)))


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(squash(name)))


def is_currency(name: str) -> bool:
    return bool(
        re.fullmatch("(?:order)?currency(?:code)?|wahrung|devise|moneda|moeda|valuta|币种", squash(name))
    )


def is_status(name: str) -> bool:
    """Such as "order status" and "line type". A "ticket type" of Return is a journey."""
    kind = _any("status state type kind typ art statut estado tipo tipe jenis stato durumu? 状态 类型 статус")
    of = _any(f"{_RECEIPT} {_SALE} line record entry financial payment pago pagamento operation")
    return bool(re.fullmatch(f"(?!tickettype)(?:{kind}|{_both(of, kind)}|itemstatus)", squash(name)))


def is_clock(name: str) -> bool:
    return bool(re.fullmatch(f"{_both(_EVENT, _CLOCK)}|{_CLOCK}|hour", squash(name)))
