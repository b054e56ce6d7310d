version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  except:
    # A stream's messages are frames, not requests and responses, and several calls share one message.
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
    - RPC_REQUEST_RESPONSE_UNIQUE
breaking:
  use:
    - FILE
