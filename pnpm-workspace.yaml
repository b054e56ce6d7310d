packages:
  - packages/*
  - apps/*

verifyDepsBeforeRun: install

onlyBuiltDependencies:
  - "@bufbuild/buf"
  - esbuild
