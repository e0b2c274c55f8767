@DEP-005 @departure
Feature: A blank key, or one with a wildcard, never reaches OnBase
  The legacy job sent such a key, and one such call could rewrite the documents of many claims. Here
  the record fails, and none of its calls is sent. OnBase's wildcards are * and ?.

  Scenario Outline: The second of a record's updates has an unsafe key
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 1         |
      | <key>    | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "<cause>"
    And OnBase is not called
    And nothing is marked
    And the history of record 1 says "[DEP-005]"

    Examples:
      | key        | cause                                         |
      | " "        | an update's key is blank                      |
      | nothing    | an update's key is blank                      |
      | 70*        | claim number "70*" holds an OnBase wildcard   |
      | 700000?A   | "700000?A" holds an OnBase wildcard           |
      | 70[U+0000] | holds U+0000, which XML cannot carry          |
