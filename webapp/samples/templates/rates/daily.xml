<?xml version="1.0" encoding="windows-1251"?>
<Rates Date="{{ day.strftime('%d.%m.%Y') }}">
{% for rate in rates %}
<Currency><NumCode>{{ rate.number }}</NumCode><CharCode>{{ rate.code }}</CharCode><Units>{{ rate.units }}</Units><Name>{{ rate.name }}</Name><Value>{{ (rate.rate or "")|replace(".", ",") }}</Value></Currency>
{% endfor %}
</Rates>
