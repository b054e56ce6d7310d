# From the repository's root: docker build -f apps/server/deploy/Dockerfile -t evenkeel .
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npx --yes pnpm@10 install --frozen-lockfile
RUN npx --yes pnpm@10 run build --no-types --filter=@evenkeel/example...
RUN npx --yes pnpm@10 run bundle @evenkeel/server out/server
RUN npx --yes pnpm@10 run bundle @evenkeel/example out/example

FROM node:24-slim AS runtime
ENV NODE_ENV=production
WORKDIR /app
# The embedded database's folder, for a server that is given no database URL.
RUN install -d -o node -g node /app/.evenkeel
# The image's "node" user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000

# A worker for the example's jobs. Yours has the same shape: your code, with @evenkeel/server installed.
FROM runtime AS example-worker
COPY --from=build /source/out/example .
ENTRYPOINT ["node", "node_modules/@evenkeel/server/bin/evenkeel.js"]
CMD ["worker", "src/handlers.ts"]

FROM runtime AS server
COPY --from=build /source/out/server .
ENV EVENKEEL_HOST=0.0.0.0
EXPOSE 7070 7071
ENTRYPOINT ["node", "bin/evenkeel.js"]
CMD ["serve"]
