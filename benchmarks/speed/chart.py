"""The bar chart in docs/performance.md."""

from html import escape

LEFT, WIDTH, ROW = 310, 330, 30


def bar_chart(rates):
    parts = []
    for row, (name, rate) in enumerate(sorted(rates.items(), key=lambda item: -item[1])):
        top, length = 40 + row * ROW, WIDTH * rate / max(rates.values())
        colour = "#0f766e" if name.startswith("Tingfeng") else "#a8b1bd"
        parts += [
            f'<text x="{LEFT - 10}" y="{top + 15}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{length:.0f}" height="20" rx="2" fill="{colour}"/>',
            f'<text x="{LEFT + length + 8:.0f}" y="{top + 15}">{rate:,.0f}</text>',
        ]
    size = f'width="{LEFT + WIDTH + 80}" height="{50 + len(rates) * ROW}"'
    title = f'<text x="{LEFT}" y="24" font-weight="bold">Comments labelled a second, Kafka to Kafka</text>'
    font = 'font-family="sans-serif" font-size="13" fill="#1f2933"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join([opening, f'<rect {size} fill="white"/>', title, *parts, "</svg>\n"])
