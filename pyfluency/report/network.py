"""The page of one network, of several, or of a comparison."""

from pyfluency_kernels import cautions as of_lists

from ..cohort.groups import Groups
from ..core.network_options import NetworkOptions
from ..core.notices import Notice
from ..networks import compare
from ..networks.rows import CAUTIONS, Estimate
from .network_picture import picture
from .page import render

MOST_PICTURES, MOST_ROWS = 12, 1_000
CROWDED = 400  # edges in any picture, past which all of the page's are drawn faint
METHODS = {
    "first_edge": "Each list's first two words are linked.",
    "naive_walk": "Words that were said one after the other are linked.",
    "pathfinder": "The fewest links that join all words, between those said closest together.",
    "conceptual": "Words are linked if they are near in more lists than by chance.",
    "planar": "Words that tend to be in the same lists are linked, while no links need cross.",
    "tmfg": "Words that the same people say are linked, into triangles.",
    "uinvite": "The links under which the lists are likeliest as random walks (U-INVITE).",
    "hierarchical": "U-INVITE for each person, under a prior from the others.",
    "given": "The links were given, and not estimated.",
}
# Each metric's heading, and how it is written.
METRICS = {
    "n_people": ("People", ","),
    "n_lists": ("Lists", ","),
    "n_nodes": ("Words", ","),
    "n_edges": ("Links", ","),
    "n_components": ("Parts", ","),
    "mean_degree": ("Links per word", ".2f"),
    "aspl": ("Path length", ".3f"),
    "clustering": ("Clustering", ".3f"),
    "modularity": ("Modularity", ".3f"),
    "small_world": ("Small-world index", ".2f"),
    "log_likelihood": ("Log-likelihood", ",.2f"),
    "repetition_rate": ("Repetition rate", ".3f"),
}


def network_page(
    networks: list[Estimate],
    groups: Groups | None,
    options: NetworkOptions,
    notices: list[Notice],
    compared: compare.Compared | None,
) -> str:
    rows = [net.row for net in networks] + (compared.tests if compared else [])
    codes = {code for row in rows for code in (row["cautions"] or "").split(";")}
    meanings = {each.code: each.words for each in of_lists.CAUTIONS}
    meanings |= CAUTIONS | compare.CAUTIONS
    pictures = [(net, picture(net, options.seed)) for net in networks[:MOST_PICTURES]]
    return render(
        "network.html",
        task=networks[0].row["task"],
        options=options,
        method=METHODS[options.name],
        column=groups.column if groups and networks[0].label is not None else None,
        networks=networks[:MOST_ROWS],
        n_networks=len(networks),
        metrics={k: v for k, v in METRICS.items() if any(n.row[k] == n.row[k] for n in networks)},
        headings=METRICS,
        pictures=pictures,
        crowded=any(own and own["n_drawn"] > CROWDED for _, own in pictures),
        compared=compared,
        cautions={code: words for code, words in meanings.items() if code in codes},
        notices=dict.fromkeys(notice.words for notice in notices if notice.code not in codes),
        number=lambda value, form: "–" if value is None or value != value else format(value, form),
    )
