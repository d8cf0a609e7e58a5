<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
<channel>
<title>{{ name }}</title>
<link>{{ origin }}/</link>
<description>Учебный сайт: все новости вымышлены</description>
<language>ru</language>
{% for article in articles %}
<item>
  <title>{{ article.title }}</title>
  <link>{{ origin }}{{ article.path }}</link>
  <guid>{{ origin }}{{ article.path }}</guid>
  <description>{{ article.paragraphs[0] }}</description>
  <category>{{ topics[article.topic] }}</category>
  <pubDate>{{ article.published.strftime("%a, %d %b %Y %H:%M:%S %z") }}</pubDate>
  <enclosure url="{{ origin }}{{ article.image }}" type="image/svg+xml" length="0"/>
</item>
{% endfor %}
</channel>
</rss>
