version: v2
clean: true
plugins:
  - local: protoc-gen-ts_proto
    out: src/generated
    strategy: all
    opt:
      - outputServices=grpc-js
      - outputClientImpl=false
      - outputJsonMethods=false
      - outputPartialMethods=false
      - env=node
      - importSuffix=.js
      - esModuleInterop=true
      - enumsAsLiterals=true
      - removeEnumPrefix=true
      - exportCommonSymbols=false
      - annotateFilesWithVersion=false
