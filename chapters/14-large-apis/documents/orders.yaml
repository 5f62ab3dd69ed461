# A small OpenAPI document to try `new --openapi` on. One operation of the three cannot be a tool.
openapi: 3.1.0
info: { title: Orders, version: 1.0.0 }
security: [{ key: [] }]
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      summary: Get an order
      parameters: [{ $ref: "#/components/parameters/OrderId" }]
      responses:
        "200": { description: The order, content: { application/json: {} } }
  /orders/{id}/invoice:
    get:
      operationId: getInvoice
      summary: Download an order's invoice
      parameters: [{ $ref: "#/components/parameters/OrderId" }]
      responses:
        "200": { description: The invoice, content: { application/pdf: {} } }
  /refunds:
    post:
      operationId: createRefund
      summary: Pay a refund
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [order_id, amount, reason]
              properties:
                order_id: { type: string, examples: [O-1873] }
                amount: { type: string, examples: ["12.50"] }
                reason: { type: string, examples: [Chipped lid] }
      responses:
        "201": { description: The refund, content: { application/json: {} } }
components:
  parameters:
    OrderId: { name: id, in: path, required: true, schema: { type: string, examples: [O-1873] } }
  securitySchemes:
    key: { type: apiKey, in: header, name: X-API-Key }
