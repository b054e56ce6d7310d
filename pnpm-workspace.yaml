packages:
  - packages/*
  - apps/*

verifyDepsBeforeRun: install

ignoredBuiltDependencies:
  - protobufjs

onlyBuiltDependencies:
  - "@bufbuild/buf"
  - esbuild
