"""What a column's name speaks of, in several languages.

Unlike a role's name in `vocabulary`, one word anywhere in the name is enough. That is too weak to give a
column a role, but enough to test it by arithmetic, to ask about it or to keep it out of attributes.
"""

import re
from functools import lru_cache
from typing import Literal

from mining.reading.vocabulary import folded

Topic = Literal[
    "money", "total", "gross", "net", "discount", "rate", "charge", "cost", "return", "cancel", "quantity",
    "status", "line type", "not of the sale", "payment", "person", "trait", "calendar", "measure",
    "stock", "fee", "delivery",
]  # fmt: skip

# A word that ends in a full stop has to stand alone. The others may be part of a longer one.
_WORDS: dict[Topic, str] = {
    "money": """
        price amount amt. total revenue sales value paid money spend gmv. preis betrag umsatz summe prix
        montant precio importe monto valor venta preco venda prezzo importo prijs bedrag omzet pris. belop
        cena kwota wartosc fiyat tutar harga penjualan bayar gia. tien. ราคา ยอด 价 價 金额 金額 売上 销售额
        금액 가격 매출 цена сумма стоимость выручка продажи سعر مبلغ
    """,
    "total": "total gesamt summe totaal toplam razem tong. итог 合计 合計 总 합계",
    "gross": "gross brut before original list. mrp. kotor",
    "net": "net. netto nett. neta neto liquid final after discounted paid bersih setelah 实付 实收",
    "discount": """
        discount disc. discnt dscnt rebate markdown coupon voucher promo rabat nachlass remise descuento
        dto. desconto sconto korting sleva indirim iskonto diskon potongan giam.gia chiet.khau ส่วนลด 折扣
        优惠 值引 値引 割引 할인 скидк خصم
    """,
    "rate": "percent pct. perc. rate. ratio prozent taux porcent persen oran 率",
    "charge": """
        tax vat. gst. cgst sgst igst mwst ust. tva. iva. ppn. kdv. btw. impuesto imposto pajak 税 ндс
        shipping freight postage delivery versand livraison envio frete ongkir 运费 送料 fee tip. tips.
        gratuity commission
    """,
    "fee": """
        fee. fees. commission comis tarifa cargo. gebuhr provision frais biaya komisyon 手续费 手数料 수수료
        комисси
    """,
    "delivery": """
        ship deliver fulfil courier versand liefer livraison envio entrega pengiriman 配送 物流 배송 доставк
    """,
    "cost": "cost cogs profit margin kosten cout custo modal. hpp. maliyet 成本 原価 себестоим прибыль",
    "return": """
        return(?!ing|able) refund(?!able)
        retour erstatt rembours devol devuel reembols iade retur zwrot 退 返品 반품 возврат
    """,
    "cancel": "cancel void storn annul anula batal iptal 取消 취소 отмен",
    "quantity": """
        qty quant units pieces pcs. menge anzahl qte. cantidad qtd aantal ilosc adet miktar jumlah banyak
        so.luong จำนวน 数量 數量 수량 количество
    """,
    "status": """
        status state. statut etat. estado situac stato durum stav. trang.thai สถานะ 状态 狀態 状態 상태
        статус
    """,
    "line type": "type typ. kind. art. tipo tipe jenis turu. flag indicator 类型 区分 구분 тип операци",
    "not of the sale": """
        customer client member account user subscription review sync mail stock inventory product marital
        employ loyalty address billing ship.state ticket.type payment.type card tax
    """,
    "stock": "stock inventory on.hand available remaining bestand stok 库存",
    "payment": """
        payment pay. tender zahl paiement reglement pago pagamento betaal odeme pembayaran 支付 支払 оплат
    """,
    "person": """
        name nom. nombre nome. naam nazwisko imie nama. ten. ชื่อ 姓名 氏名 名前 이름 성명 имя фио اسم
        apellido prenom soyad mail phone mobile tel. telef handy celular whatsapp sdt. dien.thoai โทร 电话
        電話 手机 전화 телефон address addr. street adres anschrift strasse rue. direccion domicilio calle
        endereco rua. indirizzo alamat dia.chi ที่อยู่ 地址 住所 주소 адрес عنوان zip postal postcode plz. cep.
        piso. floor complemento note. notes. nota. notas. comment remark catatan pan. iban token tax.id
        tax.n vat.id vat.n dni. cuit cuil cpf. cnpj nif. nit. rfc. rut. ruc. nip. npwp gstin ssn. siret инн
        recipient receiver penerima nguoi 收货人 收件人 buyer comprador pembeli cliente kunde musteri
        pelanggan company cashier kasir cajero server. waiter staff employee salesperson rep. vendedor clerk
        contact by. oleh.
    """,
    "trait": """
        method mode. type channel segment region country city state province status option service source
        tier level group class gender payment pago pagamento zahl canal kanal ciudad cidade pais provincia
        estado metode kota. day. weekday month season period shift area zone market platform priority
    """,
    "calendar": """
        year month week day. hour quarter jahr monat woche annee mois ano. mes. semana tahun bulan 年 月
    """,
    "measure": """
        weight kg. gram gewicht poids peso berat 重 volume length width height lat. lon. lng. rating score
        age.
    """,
}


def _pattern(words: str) -> re.Pattern[str]:
    parts = [rf"\b{word[:-1]}\b" if word.endswith(".") else word for word in folded(words).split()]
    return re.compile("|".join(parts))


_PATTERNS = {topic: _pattern(words) for topic, words in _WORDS.items()}


@lru_cache(4096)
def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name[:200]).replace("%", " percent ")
    return re.sub(r"[\s_./()\[\]:#?-]+", " ", folded(spaced))


def mentions(name: str, *topics: Topic) -> bool:
    """Whether a name speaks of any of these.

    >>> mentions("retail_disc", "discount"), mentions("Discovery", "discount")
    (True, False)
    """
    return any(_PATTERNS[topic].search(_words(name)) for topic in topics)
