CREATE TABLE customers (id INT PRIMARY KEY, name TEXT NOT NULL, city TEXT);
INSERT INTO customers VALUES (10, 'Ana', 'Lisbon'), (20, 'Bo', 'Oslo');

CREATE TABLE order_details (id BIGINT PRIMARY KEY, customer TEXT, city TEXT, amount NUMERIC(10, 2));
