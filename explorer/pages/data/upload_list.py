"""The list of uploads, from which they are deleted."""

from datetime import datetime

import streamlit as st

from core.errors import InputError
from explorer.host.uploads import Upload
from explorer.pages.data.dropped import read_again
from explorer.scene.notation import listed
from explorer.widgets import library
from explorer.widgets.changes import change_data, current_view
from explorer.widgets.notices import notify
from explorer.widgets.text import code, explained, plain, warn
from explorer.widgets.workspace import workspace


def upload_list() -> None:
    uploads = library.uploads()
    damaged = {}
    with explained():
        damaged = library.damaged()
    if not (uploads or damaged):
        return
    counts = str(len(uploads))
    if damaged:
        counts += f", and {len(damaged)} that cannot be used"
    with st.expander(f"Your uploads ({counts})"):
        for name, upload in uploads.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                about = plain(_about(name, upload))
                st.markdown(f"**{plain(library.title(name))}**  \n{about}", width="stretch")
                st.button("Open", key=f"open:{name}", on_click=change_data, args=(name,))
                if upload.labels:
                    st.button(
                        "Read otherwise", key=f"again:{name}", on_click=read_again, args=(name,)
                    )
                gone = listed(list(map(library.title, library.with_dependants(name))))
                what = f"the app’s copy of {gone}, and the chains fitted to it"
                _delete_button(name, f"This deletes {what}. Your own file stays.")
        for entry, why in damaged.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                warn(why)
                _delete_button(entry, "This deletes the record and the copy that belongs to it.")
        if folder := workspace().folder:
            st.caption(f"The folder is {code(str(folder / 'uploads'))}.")


def _about(name: str, upload: Upload) -> str:
    size = f"{upload.size / 1e6:,.1f} MB" if upload.size >= 1e5 else f"{upload.size / 1e3:.1f} kB"
    if upload.labels:
        columns = listed(upload.labels.columns, 4)
        what = f"labels from the column {columns}" if upload.labels.tags else f"labels {columns}"
    else:
        what = f"new rows for {library.title(upload.rows_for or '')}"
    if library.is_in_memory(name):
        when = "not kept"
    else:
        when = f"added {datetime.fromtimestamp(upload.added):%Y-%m-%d %H:%M}"
    return f"{upload.file}, {size}; {what}; {when}"


def _delete_button(name: str, what: str) -> None:
    with st.popover("Delete", key=f"ask-delete:{name}"):
        st.markdown(plain(what))
        st.button("Delete it", key=f"delete:{name}", on_click=_delete, args=(name,))


def _delete(name: str) -> None:
    upload = library.uploads().get(name)
    try:
        library.delete(name)
    except InputError as error:
        notify(str(error))
    titles = library.titles()
    if current_view().data in titles:
        return
    if upload and upload.rows_for and upload.rows_for in titles:
        change_data(upload.rows_for)
    else:
        change_data(next(iter(titles)))
