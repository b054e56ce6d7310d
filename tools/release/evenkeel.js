#!/usr/bin/env node
// The command of `npm install git+<this repository>`. prepare.js fills dist.
import "../../dist/node_modules/@evenkeel/server/bin/evenkeel.js";
