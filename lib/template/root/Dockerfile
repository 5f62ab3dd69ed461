FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci
COPY . .
RUN npm run build

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/dist/server.js server.mjs
USER node
# A container must bind every address, so it does not start without OAUTH_ISSUER.
ENV BIND_ADDRESS=0.0.0.0
EXPOSE 3000
# In this form no shell comes between, so SIGTERM reaches the server.
CMD ["node", "server.mjs", "--http", "3000"]
