"""The map of clusters as a picture. Pages draw their charts in HTML, which suits any screen."""

from matplotlib.figure import Figure

from korean_cbow.analysis.clustering import Clustering
from korean_cbow.report.canvas import styled
from korean_cbow.report.colours import NAMED_CLUSTERS, cluster_colour


@styled()
def cluster_map(clustering: Clustering) -> Figure:
    """A sample of the texts by t-SNE; the largest clusters are named."""
    figure = Figure((10.5, 6.5))
    axes, points = figure.subplots(), clustering.map
    axes.set_axis_off()
    for cluster in clustering.clusters:
        if not len(own := points[points.cluster == cluster.number]):
            continue
        colour, is_named = cluster_colour(cluster.number), cluster.number <= NAMED_CLUSTERS
        name = f"{cluster.number}  {cluster.name}" if is_named else None
        axes.scatter(own.x, own.y, s=18, color=colour, alpha=0.8, lw=0, label=name)
        if is_named:
            box = {"boxstyle": "circle", "facecolor": "white", "edgecolor": colour, "lw": 1.5}
            x, y = clustering.map_centre(cluster.number)
            axes.text(x, y, str(cluster.number), ha="center", va="center", bbox=box)
    figure.legend(loc="outside right center", markerscale=1.8, handletextpad=0.1, labelspacing=0.8)
    return figure
