"""What to paste into a web page or a deck of slides, so that it shows an exported player."""

from urllib.parse import quote

from explorer.player import assets


def snippet(file: str, step: int) -> str:
    address = f"{quote(file)}?embed=1&amp;step={step}"
    look = 'width="960" height="540" style="border: 0; max-width: 100%"'
    # Without data-external, Quarto may build the file into the deck, and drop the address.
    frame = f'<iframe src="{address}" title="A search" data-external="1"\n  {look}></iframe>'
    return f"{frame}\n<script>\n{assets.deck_script()}</script>\n"
