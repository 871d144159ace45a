"""What cells look like. Each expression suits both Python's `re` and Polars."""

_YES = "1|1[.,]0+|true|t|yes|y|x|✓|✔|√|ja|j|oui|si|sí|sim|wahr|vrai|verdadero|verdadeiro|是"
_NO = r"0|0[.,]0+|false|f|no|n|-|–|\?|na|nan|n/a|null|none|nein|non|não|falsch|faux|falso|否"
YES = f"(?i)^(?:{_YES})$"
NO = f"(?i)^(?:{_NO})$"
FLAG = f"(?i)^(?:{_YES}|{_NO})$"

# What databases and spreadsheets write in an empty cell. Plain NA may be a name, so it is added where not.
NULL = r"(?i)^(?:null|nan|n/a|\\N|<na>|#n/a|#ref!|#value!|#div/0!|#name\?)$"
UNKNOWN = NULL + r"|^(?:na|none|nat|unknown|[-–—?.]+)$"
ANONYMOUS = UNKNOWN + r"|^(?:guest|walk[- ]?in(?: customer)?|anonymous|no customer|laufkunde|散客|-1)$"

INTEGER = r"^\d+$"
FRACTION = r"^-?\d+[.,]\d*[1-9]\d*$"
GROUPED = r"^[1-9]\d{0,2}(?:[.,]\d{3})*$"  # A whole number as a spreadsheet may show it, such as 1,001.
TICK = rf"(?i)^(?:{_YES}|{_NO}|-?\d+(?:[.,]\d+)?(?:e[-+]\d+)?)$"
CURRENCY = r"(?:[A-Z]{1,2})?\$|[€£¥￥₹₽₩₺₪฿₫₱元円]|zł|Kč|\bkr\b|\b[A-Z]{3}\b"
NUMBER = r"^[-+−(]?\s?(?:[A-Z]{0,2}\$|[€£¥₹])?\s?-?(?:\d[\d.,' ]*|[.,]\d+)\s?[€$£%]?[-)]?$"
CODE = r"^[#A-Za-z_./:-]*\d[#\w./:-]*$|^[A-Z]{16,}$|^\d[.,]?\d*[eE]\+\d+$"
# What a spreadsheet or a floating-point column makes of a long id.
ROUNDED = r"^\d(?:[.,]\d{1,5})?E\+\d+$|^\d[.,]\d+[eE]\+?(?:1[5-9]|[2-9]\d)$"
CLOCK = r"(?i)^(?:1899-12-3[01] )?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?\s?(?:[ap]\.?m\.?)?$|^\d\d?\s?[ap]\.?m\.?$"
DATE = (
    r"^(?:[^\W\d]{2,9}\.?,? )?(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?\.?[-/ ][^\W\d]{3,9}\.?[-/ ,]+\d{2,4}|[^\W\d]{3,9}\.? \d\d?,? \d{4})(?:$|[T ,日])"
)
EPOCH = r"^(?:[6-9]\d{8}|1\d{9}|2[0-2]\d{8})(?:\d{3}|\.\d+)?$"
LIST = r"(?s)^\x1f|^(?:\[.*\]|\{.*\}|\(['\x22].*\)|\(\)|(?:frozen)?set\(.*\)|c\(.*\))$"

REMARK = r"^(?:#|//)\s|^[-=_*+ ]{3,}$"
TITLE = (
    r"(?i)\b(?:reports?|export(?:ed)?|generated|printed|created|bericht|rapport|informe|relat[oó]rio"
    r"|page \d+|\d+ (?:rows|records))\b|^(?:period|date|source|store|filters?)\s?:|报表"
)
# Words that make a title of a line only if it stands alone at the top, since products may have them too.
HEADLINE = (
    r"(?i)\b(?:baskets|transactions|receipts|orders|purchases|sales|data ?set|data$|basket analysis"
    r"|(?:(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber|q[1-4]) 20\d\d)\b"
)
UNITS = r"(?i)(?:units?|uom|einheit|unit[ée]|unidad|单位):?"
TOTAL = (
    r"(?i)^(?:(?:grand |sub-?)?totals?|totale|totaal|total g[eé]n[eé]ral"
    r"|(?:gesamt)?summe|gesamt|合计|总计):?$"
)
