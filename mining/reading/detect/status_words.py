"""What the values of status and type columns mean, in several languages. Each is a regular expression."""

SALE = (
    "sales?|sold|purchased?|sale line|items?|products?|line ?item|verkauf|vente|venta|venda|vendita"
    "|penjualan|sat[ıi][şs]|продажа|销售|売上"
)
# Stages through which a sale passes.
GOING_WELL = (
    "(?:wc-|partially[ _]|fully[ _])?(?:paid|completed?|closed|done|finished|fulfill?ed|unfulfill?ed"
    "|shipped|unshipped|delivered|dispatched|processing|processed|confirmed|approved|invoiced|settled"
    "|succe(?:ss|ssful|eded)|active|open|new|ok|normal|regular|valid|ready|received|accepted|captured"
    "|posted|placed|packed|in[ _]transit|partial|order|invoice|resolved|in[ _]process|picked[ _]up"
    "|preparing|served|in[ _]progress|ready[ _](?:to|for)[ _]\\w+|to[ _](?:ship|receive)"
    "|awaiting[ _](?:shipment|fulfill?ment|pickup|collection)|authorized|partially[ _]refunded"
    "|out for delivery|bezahlt|abgeschlossen|versendet|geliefert|pay[ée]e?|livr[ée]e?|termin[ée]e?"
    "|pagad[oa]|entregad[oa]|enviad[oa]|completad[oa]|pago|entregue|conclu[ií]d[oa]|selesai|lunas|dikirim"
    "|已完成|交易成功|оплачен|выполнен)"
)
# Without more, these do not say whether it is the goods that are waited for, or the money.
WAITING = "pending|on[ _-]hold|pendiente|pendente|en attente|ausstehend"
# A return is a line of its own that takes goods back. A cancelled line is the sale itself, undone.
RETURN = (
    "(?:sales? |customer )?returns?|refunds?|credit[ _]?(?:note|memo)|retoure?|r[üu]ckgabe|gutschrift"
    "|remboursement|avoir|devoluci[oó]n|devolu[cç][aã]o|reembolso|nota de cr[ée]dito|reso|retur|[iİ]ade"
    "|zwrot|возврат|退货|退款|返品|반품"
)
UNDONE = (
    "(?:wc-|order[ _]|fully[ _]|shipped - )?(?:returned|refunded|voided|cancell?ed)(?:[ _](?:by|to|before"
    "|after)[ _].*)?|shipped - (?:returning to seller|rejected by buyer|lost in transit)|rto(?:[ _].*)?"
    "|order_refunded|storniert|erstattet|annul[ée]e?|rembours[ée]e?|retourn[ée]e?|anulad[oa]|cancelad[oa]"
    "|reembolsad[oa]|devuelt[oa]|devolvid[oa]|estornad[oa]|annullat[oa]|rimborsat[oa]|geannuleerd"
    "|anulowan[eoya]|zrušen[oaá]|(?:di)?batal(?:kan)?|dikembalikan|[iİ]ptal(?: edildi)?|[iİ]ade edildi"
    "|(?:đã )?h(?:ủy|uỷ)|ยกเลิก(?:แล้ว)?|отмен[её]н[оа]?|已取消|已退款|已退货|交易关闭|キャンセル"
    "|(?:주문)?취소|ملغي"
)
VOID = "void|cancel|cancellation|storno"
UNPAID = (
    "(?:wc-|payment[ _]|checkout-)?(?:failed|failure|declined|denied|rejected|expired|abandoned|draft"
    "|trash|deleted|fraud|suspected_fraud|unavailable)|un-?paid|not[ _]paid|(?:pending"
    "|awaiting)[ _]payment|payment[ _]pending|wc-pending|quot(?:e|ation)|fehlgeschlagen|unbezahlt"
    "|[ée]chou[ée]e?|impay[ée]e?|fallid[oa]|rechazad[oa]|recusad[oa]|n[ãa]o pago|gagal|belum (?:di)?bayar"
    "|未付款|待付款|未支付|не оплачен"
)
# Kinds of line that stand beside the goods, in a column that calls other lines sales.
NEITHER = (
    "payments?|tenders?|change|tax(?:es)?|vat|tips?|gratuity|(?:service )?fees?|shipping|(?:sub"
    "|grand )?totals?|header|transfer|payout|views?|page_?view|clicks?|(?:add.to.|remove.from.)?cart"
    "|wishlist|no sale"
)
ON_DELIVERY = (
    r"(?i)\bcod\b|on.?delivery|nachnahme|contra.?(?:entrega|reembolso)|na entrega|[àa] la livraison"
    r"|contrassegno|kap[ıi]da|bayar di tempat|货到付款|代引|при получении"
)
# What a till may write for a return or a void, where it has only a letter or two.
RETURN_CODE = "r|rt|ret|rtn|rf|ref|cn|cr"
VOID_CODE = "v|vd|c|x|can"
