// One process runs all the tests, so that they share browsers.

import "./demos.js";
import "./lessons.js";
import "./library.js";
import "./site.js";
import "./viewer.js";
