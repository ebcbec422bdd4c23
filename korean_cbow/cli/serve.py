"""`korean-cbow serve`."""

import sys

from korean_cbow.cli.model_option import ModelPath, open_model
from korean_cbow.cli.output import JsonFlag, note, print_json
from korean_cbow.server import run


def serve(
    *,
    model: ModelPath = None,
    host: str = run.HOST,
    port: int = run.PORT,
    json: JsonFlag = False,
) -> None:
    """Serve a model over HTTP, with a page to try it.

    Parameters
    ----------
    host
        The address to listen on. 0.0.0.0 lets other machines in, with no password.
    port
        The port to listen on; 0 takes a free one.
    """
    fitted = open_model(model)

    def announce(url: str, is_private: bool) -> None:
        if not is_private:
            kept = ", and read the training sentences that it keeps" if fitted.kept_texts else ""
            note(f"Warning: anyone who can reach this port can use the model{kept}.")
        if json:
            print_json({"url": url})
        else:
            print(f"Serving on {url} (Ctrl+C stops it)")
        sys.stdout.flush()

    run.serve(fitted, host, port, announce)
