orders = LOAD '$input/orders' USING PigStorage(',') AS (customer:int, amount:long);
customers = LOAD '$input/customers' USING PigStorage(',') AS (customer:int, name:chararray);
joined = JOIN orders BY customer, customers BY customer;
totals = FOREACH (GROUP joined BY name) GENERATE group AS name, SUM(joined.amount) AS total;
ranked = ORDER totals BY total DESC, name;
STORE ranked INTO '$output';
