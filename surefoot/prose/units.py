"""The words and signs that give a number its size and its meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    dimension: str
    # Sizes in the dimension's base unit. A name can have several: a kilobyte is 1,000 or 1,024 bytes.
    sizes: tuple[float, ...] = (1,)


def _table(rows: dict[str, Unit]) -> dict[str, Unit]:
    return {name: unit for names, unit in rows.items() for name in names.split(",")}


PERCENT = Unit("percent")
POINTS = Unit("points")

SCALES = {
    name: scale
    for names, scale in {
        "hundred 百": 1e2,
        "thousand thousands tausend tsd mille k 千": 1e3,
        "万 萬 만": 1e4,
        "lakh lakhs": 1e5,
        "million millions millionen millones milioni miljoen milhões mio mln mn 百万": 1e6,
        "crore crores 千万": 1e7,
        "亿 億 억": 1e8,
        "billion billions milliarde milliarden milliard milliards miliardi miljard mrd bn bln": 1e9,
        "trillion trillions billionen tn trn 万亿 兆": 1e12,
    }.items()
    for name in names.split()
}
# After a currency these are scales. Elsewhere they may also be metres, minutes, bytes or tonnes.
SHORT_SCALES = {"m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}

CURRENCIES = _table(
    {
        "$,dollar,dollars,dólares": Unit("money:dollar"),
        "us$,usd,us dollars,u.s. dollars,us-dollar,美元": Unit("money:dollar:us"),
        "c$,ca$,cad,canadian dollars": Unit("money:dollar:ca"),
        "a$,au$,aud,australian dollars": Unit("money:dollar:au"),
        "hk$,hkd": Unit("money:dollar:hk"),
        "€,eur,euro,euros,欧元": Unit("money:euro"),
        "£,gbp,pounds sterling": Unit("money:pound"),
        "¥": Unit("money:y"),
        "jpy,yen,円,日元": Unit("money:y:yen"),
        "cny,rmb,yuan,元": Unit("money:y:yuan"),
        "₹,inr,rs,rupees": Unit("money:rupee"),
        "chf,francs,franken": Unit("money:franc"),
        "₩,krw,원": Unit("money:won"),
        "r$,brl,reais": Unit("money:real"),
        "sek,nok,dkk,kr,kronor,kroner": Unit("money:krona"),
    }
)
MEASURES = _table(
    {
        "%,percent,per cent,pct,prozent,pour cent,por ciento,procent,per cento": PERCENT,
        "percentage point,percentage points,pp,prozentpunkte,个百分点": POINTS,
        "basis points,bp": Unit("points", (0.01,)),
        "x,×,times,fold,倍": Unit("times"),
        "ns,nanosecond,nanoseconds": Unit("time", (1e-9,)),
        "μs,microsecond,microseconds": Unit("time", (1e-6,)),
        "ms,msec,millisecond,milliseconds": Unit("time", (1e-3,)),
        "s,sec,secs,second,seconds": Unit("time"),
        "min,mins,minute,minutes": Unit("time", (60,)),
        "h,hr,hrs,hour,hours": Unit("time", (3600,)),
        "day,days": Unit("time", (86_400,)),
        "week,weeks": Unit("time", (604_800,)),
        "month,months": Unit("time", (2_628_000, 2_592_000)),
        "year,years": Unit("time", (31_536_000,)),
        "decade,decades": Unit("time", (315_360_000,)),
        "bit,bits": Unit("data", (0.125,)),
        "byte,bytes": Unit("data"),
        "kb,kib,kilobyte,kilobytes,kibibytes": Unit("data", (1e3, 2**10)),
        "mb,mib,megabyte,megabytes,mebibytes": Unit("data", (1e6, 2**20)),
        "gb,gib,gigabyte,gigabytes,gibibytes": Unit("data", (1e9, 2**30)),
        "tb,tib,terabyte,terabytes,tebibytes": Unit("data", (1e12, 2**40)),
        "millimetres,millimeters": Unit("length", (1e-3,)),
        "cm,centimetres,centimeters": Unit("length", (1e-2,)),
        "metre,metres,meter,meters": Unit("length"),
        "km,kilometre,kilometres,kilometer,kilometers": Unit("length", (1e3,)),
        "inch,inches": Unit("length", (0.0254,)),
        "ft,foot,feet": Unit("length", (0.3048,)),
        "yd,yard,yards": Unit("length", (0.9144,)),
        "mi,mile,miles": Unit("length", (1609.344,)),
        "km/h,kph": Unit("speed"),
        "mph": Unit("speed", (1.609344,)),
        "ha,hectare,hectares": Unit("area", (1e4,)),
        "acre,acres": Unit("area", (4046.86,)),
        "km2,square kilometres,square kilometers": Unit("area", (1e6,)),
        "sq mi,square miles": Unit("area", (2_589_988,)),
        "m2,square metres,square meters": Unit("area"),
        "sq ft,square feet": Unit("area", (0.092903,)),
        "mg,milligrams": Unit("mass", (1e-6,)),
        "gram,grams": Unit("mass", (1e-3,)),
        "kg,kilogram,kilograms": Unit("mass"),
        "lb,lbs": Unit("mass", (0.453592,)),
        "ton,tons,tonne,tonnes": Unit("mass", (1000, 907.185)),
        "kw,kilowatts": Unit("power", (1e3,)),
        "mw,megawatts": Unit("power", (1e6,)),
        "gw,gigawatts": Unit("power", (1e9,)),
        "kwh": Unit("energy", (1e3,)),
        "mwh": Unit("energy", (1e6,)),
        "gwh": Unit("energy", (1e9,)),
        "twh": Unit("energy", (1e12,)),
        "mhz": Unit("frequency", (1e6,)),
        "ghz": Unit("frequency", (1e9,)),
        "°c,° c,degrees celsius": Unit("celsius"),
        "°f,° f,degrees fahrenheit": Unit("fahrenheit"),
    }
)
UNITS = CURRENCIES | MEASURES
# What else a letter or word after a number can mean, besides a scale.
OTHER_MEANINGS = {
    "m": (MEASURES["metre"], MEASURES["minute"]),
    "mm": (MEASURES["millimetres"],),
    "b": (MEASURES["byte"],),
    "t": (MEASURES["tonne"],),
    "pounds": (CURRENCIES["£"], MEASURES["lb"]),
    "pound": (CURRENCIES["£"], MEASURES["lb"]),
}
# A bare number in code or a table is usually in one of these.
IMPLIED_SIZES = {"time": (1, 1e-3), "data": (1, 2**10), "percent": (100,)}
