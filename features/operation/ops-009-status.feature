@OPS-009 @addition
Feature: The status lists every open problem, and the command that settles it
  A problem is something that went wrong, or whose outcome is unknown, and that has not been put
  right. Work that is waiting its turn is no problem. A problem is a warning while the jobs will try
  again by themselves, and critical when it needs a person.

  A warning becomes critical when it is older than its job's maximum age, or when it has left
  documents unsecured for 15 minutes. A job that has not run within its maximum age is critical too.
  By default, the maximum ages are 1 hour for keywords, 2 hours for read-back and 26 hours for
  retention.

  Scenario: A record that cannot be sent needs a person
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    |
      | 1  | LEGAL          | 7000001A |
    When the keyword job runs
    Then the status is critical
    And the status says "doc type group "LEGAL" is not in keywords.custom_queries"
    And the status says "onbase-sync dismiss 1 --reason"

  Scenario Outline: A refused call is a warning, until it has lasted too long
    Given claim "7000001A" has 3 documents
    And its "<keyword>" changed from "N" to "R"
    And OnBase refuses every call
    And the keyword job has run
    And <seconds> seconds pass
    When the keyword job runs
    Then the status is <level>

    Examples:
      | keyword            | seconds | level     |
      | ADJUSTER           | 1000    | a warning |
      | ADJUSTER           | 4000    | critical  |
      | CLAIM SECURED FLAG | 800     | a warning |
      | CLAIM SECURED FLAG | 1000    | critical  |
