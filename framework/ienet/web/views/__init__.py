"""One module for each page, with the part of the API that it uses."""

from ienet.web.views import catalogue, importing, jobs, matrix, network, pair, plugins, sign_in, structure, transfer

BLUEPRINTS = tuple(
    view.blueprint
    for view in (catalogue, importing, jobs, matrix, network, pair, plugins, sign_in, structure, transfer)
)
