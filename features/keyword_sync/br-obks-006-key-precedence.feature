@BR-OBKS-006
Feature: The first key present decides what a change is about
  The order is claim, person, policy, agency, group.

  Scenario Outline: A change that carries several keys
    Given these changes are queued:
      | claim   | person   | policy   | agency   | group   |
      | <claim> | <person> | <policy> | <agency> | <group> |
    When the keyword job runs
    Then the log has the line "Trigger type: <trigger>"
    And OnBase finds the documents by <query>

    Examples:
      | claim    | person | policy | agency | group | trigger               | query                   |
      | 7000001A | 40017  | 800123 | A12    | OAK   | CLAIM NUMBER 7000001A | CLAIM NUMBER "7000001A" |
      |          | 40017  | 800123 | A12    | OAK   | PERSON ID 40017       | POLICY NUMBER "800123"  |
      |          |        | 800123 | A12    | OAK   | POLICY NUMBER 800123  | POLICY NUMBER "800123"  |
      |          |        |        | A12    | OAK   | AGENCY NUMBER A12     | AGENCY NUMBER "A12"     |
      | "  "     |        |        |        | OAK   | GROUP ACRONYM OAK     | GROUP ACRONYM "OAK"     |
