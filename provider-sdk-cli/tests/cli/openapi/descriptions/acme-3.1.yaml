openapi: 3.1.0
info: {title: Acme, version: "1"}
servers: [{url: "https://api.acme.invalid"}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
paths:
  /v1/teams:
    get:
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: namePrefix, in: query, schema: {type: string}}
      responses:
        200: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/TeamPage"}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/NewTeam"}}}}
      responses:
        201: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/CreatedTeam"}}}}
  /v1/teams/{team_id}:
    parameters: &team [{name: team_id, in: path, required: true, schema: {type: integer}}]
    get:
      responses: &one_team
        200: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/OneTeam"}}}}
    patch:
      requestBody:
        content: {application/merge-patch+json: {schema: {$ref: "acme-schemas.yaml#/TeamChange"}}}
      responses: *one_team
    delete: &no_content {responses: {204: {description: Done}}}
  /v1/teams/{team_id}/transfer:
    parameters: *team
    post: *no_content
  /v1/teams/{team_id}/alerts:
    parameters: *team
    get:
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        200: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/AlertPage"}}}}
    post: &write_alert
      requestBody: &alert {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/Alert"}}}}
      responses: {200: *alert}
  /v1/teams/{team_id}/alerts/{alert_id}:
    parameters: *team
    get: {responses: {200: *alert}}
    put: *write_alert
    delete: *no_content
  /v1/teams/{team_id}/policy:
    parameters: *team
    get:
      responses:
        200: &policy {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/Policy"}}}}
    put: {requestBody: *policy, responses: {200: *policy}}
  /v1/teams/{team_id}/members/{user}:
    parameters: *team
    get: *no_content
    put: *no_content
    delete: *no_content
  /v1/teams/{team_id}/grants/{user}:
    parameters: *team
    get: *no_content
    put:
      requestBody: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/Grant"}}}}
      responses: {204: {description: Done}}
    delete: *no_content
  /v1/variables/{name}:
    get:
      responses:
        200: &variable {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/Variable"}}}}
    put: {requestBody: *variable, responses: {201: *variable}}
    delete: *no_content
  /v1/regions:
    get:
      parameters: [{name: offset, in: query, schema: {type: integer}}]
      responses:
        200: {content: {application/json: {schema: {$ref: "acme-schemas.yaml#/Regions"}}}}
