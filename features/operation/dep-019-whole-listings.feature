@DEP-019 @departure
Feature: A listing is read to its last page before any work starts
  Both jobs act on the whole of Imaging's listing, or on none of it.

  Scenario: The claims come on three pages
    Given Imaging lists 120 claims, 50 to a page
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives 120 claims in all

  Scenario: Imaging counts more claims than it hands over
    Given Imaging lists 120 claims, 50 to a page, and does not say where the next page is
    When the retention job runs
    Then it ends with exit code 5
    And the error says "the end of the list after 50 entries"
    And nothing is archived
