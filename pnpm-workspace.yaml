packages:
  - packages/*
  - apps/*

verifyDepsBeforeRun: install

ignoredBuiltDependencies:
  - "@prisma/engines"
  - prisma
  - protobufjs

onlyBuiltDependencies:
  - "@bufbuild/buf"
  - esbuild
