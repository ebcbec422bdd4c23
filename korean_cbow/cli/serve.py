"""`korean-cbow serve`."""

from korean_cbow.cli.input_options import ModelPath, OnlyLabels, open_model
from korean_cbow.cli.output import announce_url, note
from korean_cbow.server import run


def serve(
    *, model: ModelPath = None, only: OnlyLabels = None, host: str = run.HOST, port: int = run.PORT
) -> None:
    """Serve a model over HTTP, with a page to try it.

    Parameters
    ----------
    host
        The address to listen on. 0.0.0.0 lets other machines in, with no password.
    port
        The port to listen on; 0 takes a free one.
    """
    fitted = open_model(model, only)

    def announce(url: str, is_private: bool) -> None:
        if not is_private:
            note("Warning: anyone who can reach this port can use the model.")
            if fitted.kept_texts:
                note("They can also read the training sentences that it keeps.")
        announce_url(url)

    run.serve(fitted, host, port, announce)
