// The page that is served when the Studio app has not been built.
#include "app.h"

static const unsigned char page[] =
    "<!doctype html><title>Bramble Studio</title><h1>This build has no Studio app in it</h1>"
    "<p>Run <code>./dev build</code> in Bramble's folder, then build the game again.";

const brm_app_file brm_app_files[] = {{"/", "text/html", page, sizeof page - 1}, {0}};
