swagger: '2.0'
info: {title: Acme, version: '1'}
host: api.acme.invalid
security: [{bearer: []}]
securityDefinitions:
  bearer: {type: apiKey, in: header, name: Authorization, description: Bearer TOKEN}
paths:
  /v1/teams:
    get:
      parameters:
        - name: page
          in: query
          type: integer
        - name: namePrefix
          in: query
          type: string
      responses: {'200': {schema: {$ref: '#/definitions/TeamPage'}}}
    post:
      responses: {'201': {schema: {$ref: '#/definitions/CreatedTeam'}}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/NewTeam'}}]
  /v1/teams/{team_id}:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get: {responses: {'200': {schema: {$ref: '#/definitions/OneTeam'}}}}
    patch:
      responses: {'200': {schema: {$ref: '#/definitions/OneTeam'}}}
      consumes: [application/merge-patch+json]
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/TeamChange'}}]
    delete: {responses: {'204': {description: Done}}}
  /v1/teams/{team_id}/transfer:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    post: {responses: {'204': {description: Done}}}
  /v1/teams/{team_id}/alerts:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get:
      parameters: [{name: cursor, in: query, type: string}]
      responses: {'200': {schema: {$ref: '#/definitions/AlertPage'}}}
    post:
      responses: {'200': {schema: {$ref: '#/definitions/Alert'}}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Alert'}}]
  /v1/teams/{team_id}/alerts/{alert_id}:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get: {responses: {'200': {schema: {$ref: '#/definitions/Alert'}}}}
    put:
      responses: {'200': {schema: {$ref: '#/definitions/Alert'}}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Alert'}}]
    delete: {responses: {'204': {description: Done}}}
  /v1/teams/{team_id}/policy:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get: {responses: {'200': {schema: {$ref: '#/definitions/Policy'}}}}
    put:
      responses: {'200': {schema: {$ref: '#/definitions/Policy'}}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Policy'}}]
  /v1/teams/{team_id}/members/{user}:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get: {responses: {'204': {description: Done}}}
    put: {responses: {'204': {description: Done}}}
    delete: {responses: {'204': {description: Done}}}
  /v1/teams/{team_id}/grants/{user}:
    parameters: [{name: team_id, in: path, required: true, type: integer}]
    get: {responses: {'204': {description: Done}}}
    put:
      responses: {'204': {description: Done}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Grant'}}]
    delete: {responses: {'204': {description: Done}}}
  /v1/variables/{name}:
    get: {responses: {'200': {schema: {$ref: '#/definitions/Variable'}}}}
    put:
      responses: {'201': {schema: {$ref: '#/definitions/Variable'}}}
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Variable'}}]
    delete: {responses: {'204': {description: Done}}}
  /v1/regions:
    get:
      parameters: [{name: offset, in: query, type: integer}]
      responses: {'200': {schema: {$ref: '#/definitions/Regions'}}}
definitions:
  TeamSettings:
    type: object
    properties:
      name: {type: string, pattern: '^[a-z]+$', maxLength: 20}
      motto: {type: string, x-nullable: true}
      tier: {type: string, enum: [free, pay-as-you-go], default: free}
      count: {type: integer, minimum: 1, maximum: 100, exclusiveMaximum: true}
      tags: {type: array, items: {type: string}, uniqueItems: true}
      labels: {type: object, additionalProperties: {type: string}}
      expiresAt: {type: string, format: date-time}
      look: {type: object, properties: {theme: {type: string}, zoom: {type: number}}}
      extra: {}
  NewTeam:
    allOf:
      - $ref: '#/definitions/TeamSettings'
      - type: object
        required: [name]
        properties: {region: {type: string}, pin: {type: string, format: password}}
  TeamChange:
    allOf:
      - $ref: '#/definitions/TeamSettings'
      - type: object
        properties: {archived: {type: boolean}, pin: {type: string, format: password}}
  Team:
    description: People who share alerts.
    allOf:
      - $ref: '#/definitions/TeamSettings'
      - type: object
        properties:
          id: {type: integer}
          region: {type: string}
          archived: {type: boolean}
          revision: {type: integer}
  OneTeam: {type: object, properties: {team: {$ref: '#/definitions/Team'}}}
  CreatedTeam:
    type: object
    properties:
      team:
        allOf:
          - $ref: '#/definitions/Team'
          - type: object
            properties: {apiToken: {type: string}}
  TeamPage:
    type: object
    properties: {teams: {type: array, items: {$ref: '#/definitions/Team'}}, total: {type: integer}}
  Alert:
    type: object
    required: [title, target]
    properties:
      id: {type: string, readOnly: true}
      title: {type: string}
      note: {type: string}
      threshold: {type: integer, default: 5}
      signingSecret: {type: string, x-writeOnly: true}
      target: {$ref: '#/definitions/Target'}
      condition: {$ref: '#/definitions/Condition'}
  AlertPage:
    type: object
    properties:
      data: {type: array, items: {$ref: '#/definitions/Alert'}}
      nextCursor: {type: string}
  Target: {type: object, discriminator: kind, required: [kind], properties: {kind: {type: string}}}
  Condition:
    type: object
    properties: {metric: {type: string}, unless: {$ref: '#/definitions/Condition'}}
  Policy: {type: object, properties: {twoFactor: {type: boolean}, sessionHours: {type: integer}}}
  Grant: {type: object, required: [role], properties: {role: {type: string}}}
  Variable:
    type: object
    required: [value]
    properties: {name: {type: string, readOnly: true}, value: {type: string}}
  Regions: {type: array, items: {type: object, properties: {slug: {type: string}}}}
  email:
    allOf:
      - $ref: '#/definitions/Target'
      - type: object
        required: [address]
        properties: {address: {type: string}}
  web-hook:
    allOf:
      - $ref: '#/definitions/Target'
      - type: object
        required: [path]
        properties: {path: {type: string}, retries: {type: integer}}
